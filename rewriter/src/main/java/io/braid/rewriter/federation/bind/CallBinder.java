package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.bind.Aggregates.Clause;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Window;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Gives a function call its type, also one whose arguments are set apart by keywords. */
record CallBinder(Names names, Binder binder) {
    private static final Pattern FRAME = Pattern.compile(
            "(?i)((rows|range|groups|between|and|unbounded|preceding|following|current|row|\\d{1,9}) ?)*");

    Expr bind(Term.Call call) throws SQLException {
        String name = call.function().replaceFirst("^pg_catalog\\.", "");
        List<Term> arguments = call.arguments();
        if (!call.isPlain() || Aggregates.NAMES.contains(name)) {
            return aggregate(name, call);
        }
        return switch (name + "/" + arguments.size() + " " + call.keywords()) {
            case "date/1 " -> binder.casts.convert(binder.casts.resolve(value(arguments.get(0)), Type.DATE), Type.DATE);
            case "now/0 " -> new Expr.Constant(Type.TIMESTAMPTZ, binder.now());
            case "extract/2 from" ->
                binder.scalars.extract(arguments.get(0).spelling().replace("'", ""), value(arguments.get(1)));
            case "position/2 in" ->
                binder.scalars.call("strpos", List.of(value(arguments.get(1)), value(arguments.get(0))));
            case "substring/2 from", "substring/3 from for" -> binder.scalars.call(name, binder.list(arguments, names));
            case "trim/1 from", "trim/2 from", "trim/1 both from", "trim/2 both from" -> trim("btrim", arguments);
            case "trim/1 leading from", "trim/2 leading from" -> trim("ltrim", arguments);
            case "trim/1 trailing from", "trim/2 trailing from" -> trim("rtrim", arguments);
            default -> {
                if (!call.keywords().isEmpty()) {
                    throw Errors.unsupported(call.span());
                }
                yield binder.scalars.call(name, binder.list(arguments, names));
            }
        };
    }

    /** An aggregate or a window function of this name, on all else that a call has. */
    Expr aggregate(String name, Term.Call call) throws SQLException {
        if (call.isWithinGroup() || !call.keywords().matches("((distinct|all)( ,)*)?")) {
            throw Errors.unsupported(call.span());
        }
        List<Term> arguments = call.arguments();
        boolean countsRows =
                arguments.size() == 1 && arguments.get(0) instanceof Term.Star star && star.qualifier() == null;
        return binder.aggregates.call(
                name,
                countsRows ? List.of() : binder.list(arguments, names),
                new Aggregates.Options(
                        call.isDistinct(),
                        call.filter() == null ? null : value(call.filter()),
                        order(call.orderBy()),
                        call.window() == null ? null : window(call.window())));
    }

    private Expr trim(String function, List<Term> arguments) throws SQLException {
        Expr text = value(arguments.get(arguments.size() - 1));
        return binder.scalars.call(
                function, List.of(text, arguments.size() == 1 ? Constants.text(" ") : value(arguments.get(0))));
    }

    private Clause window(Window window) throws SQLException {
        if (window.refersToAnother()
                || !FRAME.matcher(window.frame().toString()).matches()) {
            throw Errors.unsupported(window.refersToAnother() ? "a named window" : "the window " + window.span());
        }
        List<Expr> arguments = new ArrayList<>(binder.list(window.partitionBy(), names));
        for (Expr key : arguments) {
            Comparisons.requireEquality(key.type());
        }
        String partition = arguments.isEmpty()
                ? ""
                : "PARTITION BY " + String.join(", ", Collections.nCopies(arguments.size(), "{}"));
        Clause sorted = order(window.orderBy());
        arguments.addAll(sorted.arguments());
        return new Clause(partition + sorted.form() + " " + window.frame(), arguments);
    }

    private Clause order(List<SortItem> items) throws SQLException {
        List<Expr> keys = new ArrayList<>();
        StringJoiner form = new StringJoiner(", ", " ORDER BY ", "");
        for (SortItem item : items) {
            Rel.Sort sort = binder.sort(value(item.key()), item);
            keys.add(sort.key());
            form.add("{}" + (sort.descending() ? " DESC" : "") + (sort.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
        }
        return items.isEmpty() ? Clause.NONE : new Clause(form.toString(), keys);
    }

    private Expr value(Term term) throws SQLException {
        return ExpressionBinder.bind(term, names, binder);
    }
}
