package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.bind.Aggregates.Clause;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Tail;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a function call, including those whose arguments are set apart by keywords. */
record CallBinder(Names names, Binder binder) {
    private static final Pattern FRAME = Pattern.compile(
            "(?i)((rows|range|groups|between|and|unbounded|preceding|following|current|row|\\d{1,9}) ?)*");

    Expr bind(Span function, Span arguments, @Nullable Span filter, @Nullable Span over) throws SQLException {
        String name = function.toString().toLowerCase(Locale.ROOT).replaceFirst("^pg_catalog\\.", "");
        if (over != null || filter != null || Aggregates.NAMES.contains(name)) {
            return aggregate(name, arguments, filter, over);
        }
        int from = arguments.find("from");
        if (name.equals("cast") && arguments.find("as") > 0) {
            return binder.casts.cast(
                    value(arguments.slice(0, arguments.find("as"))), arguments.rest(arguments.find("as") + 1));
        }
        if (name.equals("date") && arguments.split(",").size() == 1) {
            return binder.casts.cast(value(arguments), function);
        }
        if (name.equals("extract") && from == 1) {
            return binder.scalars.extract(arguments.lowerText(0).replace("'", ""), value(arguments.rest(2)));
        }
        if (name.equals("position") && arguments.find("in") > 0) {
            return binder.scalars.call(
                    "strpos",
                    List.of(
                            value(arguments.rest(arguments.find("in") + 1)),
                            value(arguments.slice(0, arguments.find("in")))));
        }
        if (name.equals("substring") && from > 0) {
            List<Expr> parts = new ArrayList<>(List.of(value(arguments.slice(0, from))));
            for (Span part : arguments.rest(from + 1).split("for")) {
                parts.add(value(part));
            }
            return binder.scalars.call(name, parts);
        }
        if (name.equals("trim") && from >= 0) {
            String side = arguments.is(0, "leading") ? "ltrim" : arguments.is(0, "trailing") ? "rtrim" : "btrim";
            Span characters = arguments.slice(side.equals("btrim") && !arguments.is(0, "both") ? 0 : 1, from);
            return binder.scalars.call(
                    side,
                    List.of(
                            value(arguments.rest(from + 1)),
                            characters.isEmpty() ? Constants.text(" ") : value(characters)));
        }
        if (name.equals("now") && arguments.isEmpty()) {
            return new Expr.Constant(Type.TIMESTAMPTZ, binder.now());
        }
        return binder.scalars.call(name, binder.list(arguments, names));
    }

    Expr aggregate(String name, Span arguments, @Nullable Span filter, @Nullable Span over) throws SQLException {
        boolean distinct = arguments.is(0, "distinct");
        int order = arguments.find("order");
        Span values = arguments.slice(distinct || arguments.is(0, "all") ? 1 : 0, order < 0 ? arguments.size() : order);
        return binder.aggregates.call(
                name,
                values.size() == 1 && values.is(0, "*") ? List.of() : binder.list(values, names),
                new Aggregates.Options(
                        distinct,
                        filter == null ? null : value(filter),
                        order < 0 ? Clause.NONE : order(arguments.rest(order + 2)),
                        over == null ? null : window(over)));
    }

    private Clause window(Span text) throws SQLException {
        int frame = IntStream.of(text.find("rows"), text.find("range"), text.find("groups"))
                .filter(i -> i >= 0)
                .min()
                .orElse(text.size());
        int order = text.find("order") >= 0 ? text.find("order") : frame;
        if ((order > 0 && !text.isSequence(0, "partition", "by"))
                || order > frame
                || !FRAME.matcher(text.rest(frame).toString()).matches()) {
            throw Errors.unsupported("the window (" + text + ")");
        }
        List<Expr> arguments = new ArrayList<>(order == 0 ? List.of() : binder.list(text.slice(2, order), names));
        for (Expr key : arguments) {
            Comparisons.requireEquality(key.type());
        }
        String partition = arguments.isEmpty()
                ? ""
                : "PARTITION BY " + String.join(", ", Collections.nCopies(arguments.size(), "{}"));
        Clause sorted = order == frame ? Clause.NONE : order(text.slice(order + 2, frame));
        arguments.addAll(sorted.arguments());
        return new Clause(partition + sorted.form() + " " + text.rest(frame), arguments);
    }

    private Clause order(Span items) throws SQLException {
        List<Expr> keys = new ArrayList<>();
        StringJoiner form = new StringJoiner(", ", " ORDER BY ", "");
        for (Tail.SortItem item : new Tail(items, null, null).sortItems()) {
            Rel.Sort sort = binder.sort(value(item.expression()), item);
            keys.add(sort.key());
            form.add("{}" + (sort.descending() ? " DESC" : "") + (sort.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
        }
        return new Clause(form.toString(), keys);
    }

    private Expr value(Span text) throws SQLException {
        return ExpressionBinder.bind(text, names, binder);
    }
}
