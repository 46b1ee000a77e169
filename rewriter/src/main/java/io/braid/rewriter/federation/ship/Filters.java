package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.ConstantOperands;
import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Bounds;
import io.braid.rewriter.federation.pushdown.Restriction;
import io.braid.rewriter.federation.pushdown.SourceFilter;
import io.braid.rewriter.federation.ship.Outline.Target;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a catalog can apply to one of its tables of a condition in the user's text, as the own server means it. */
final class Filters {
    private static final int MOST_LISTED = 100;

    private final Planning planning;
    private final Scopes scopes;
    private final Map<Target, Optional<SourceFilter>> known = new HashMap<>();

    Filters(Planning planning) {
        this.planning = planning;
        this.scopes = planning.scopes;
    }

    List<SourceFilter> of(TableUse use) throws SQLException {
        List<SourceFilter> filters = new ArrayList<>();
        for (Restriction restriction : planning.outline().restrictions().on(use.input)) {
            of(restriction, use).ifPresent(filters::add);
        }
        return filters;
    }

    /** Whether some catalog tests all of a condition. */
    boolean isSettled(Condition condition) throws SQLException {
        for (Target target : planning.outline().targets(condition)) {
            if (of(target.restriction(), target.use())
                    .filter(SourceFilter::isExact)
                    .isPresent()) {
                return true;
            }
        }
        return false;
    }

    Optional<SourceFilter> of(Restriction restriction, TableUse use) throws SQLException {
        Optional<Condition> condition = planning.outline().condition(restriction);
        if (condition.isEmpty() || restriction.isImplied()) {
            return Optional.empty();
        }
        Target target = new Target(use, restriction);
        if (!known.containsKey(target)) {
            known.put(target, SourceFilter.of(restriction, condition.get().term(), new Terms(this, target)));
        }
        return requireNonNull(known.get(target));
    }

    private record Terms(Filters filters, Target target) implements SourceFilter.Conditions<Term> {
        @Override
        public List<Term> operands(Term term, Operator junction) {
            return term.operandsOf(junction == Operator.OR ? "or" : "and");
        }

        @Override
        public Optional<Expr> exact(Term term) throws SQLException {
            return filters.exact(term, target);
        }

        @Override
        public Optional<Expr> loosened(Term term) throws SQLException {
            return filters.loosened(term, target);
        }
    }

    /** An index cannot serve a condition on a function of its column, so the column's own range goes with it. */
    private Optional<Expr> exact(Term term, Target target) throws SQLException {
        Optional<Expr> whole = whole(term, target);
        if (whole.isEmpty()) {
            return whole;
        }
        List<Expr> ranges = ranges(term, target, false);
        return ranges.isEmpty()
                ? whole
                : Optional.of(Expr.junction(
                        Operator.AND,
                        Stream.concat(whole.stream(), ranges.stream()).toList()));
    }

    /** The ranges of the target's columns that a comparison with constants gives. Those of a bare column only if it is to be {@code thorough}. */
    private List<Expr> ranges(Term term, Target target, boolean thorough) throws SQLException {
        List<Expr> ranges = new ArrayList<>();
        for (LimitedColumn limited : LimitedColumn.in(term, planning)) {
            range(limited, target, thorough).ifPresent(ranges::add);
        }
        List<Term> listed = term.operandsOf("in");
        List<Expr> choices = new ArrayList<>();
        for (int i = 1; i < listed.size() && choices.size() == i - 1 && listed.size() <= MOST_LISTED; i++) {
            Optional<LimitedColumn> limited = LimitedColumn.of(
                    listed.get(0), listed.get(i), Bounds.Side.INCLUSIVE, Bounds.Side.INCLUSIVE, planning);
            if (limited.isPresent()) {
                range(limited.get(), target, thorough).ifPresent(choices::add);
            }
        }
        if (!choices.isEmpty() && choices.size() == listed.size() - 1 && planning.meaning.keepsBuiltIns(term.span())) {
            ranges.add(Expr.junction(Operator.OR, choices));
        }
        return ranges;
    }

    private Optional<Expr> range(LimitedColumn limited, Target target, boolean thorough) throws SQLException {
        boolean isWanted = planning.outline().isOf(target, limited.column())
                && (thorough || !limited.function().steps().isEmpty());
        Optional<Expr> range = isWanted ? limited.asCondition(planning) : Optional.empty();
        return range.isPresent() && planning.pushdown.accepts(target.use().table.catalog(), range.get())
                ? range
                : Optional.empty();
    }

    private Optional<Expr> whole(Term term, Target target) throws SQLException {
        Map<Name, Expr.Ref> columns = columns(term, target);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        Catalog catalog = target.use().table.catalog();
        Optional<Expr> asTyped = catalog.isAlike() ? asTyped(term, columns, target.use()) : Optional.empty();
        if (asTyped.isPresent()) {
            return asTyped;
        }
        try {
            Expr bound = bind(term, columns);
            planning.requireExact(bound);
            return planning.pushdown.accepts(catalog, bound) ? Optional.of(bound) : Optional.empty();
        } catch (Declined declined) {
            planning.pushdown.keep(declined.reason());
            return Optional.empty();
        }
    }

    private Optional<Expr> loosened(Term term, Target target) throws SQLException {
        Map<Name, Expr.Ref> columns = columns(term, target);
        List<Expr> parts = new ArrayList<>();
        try {
            for (Expr part :
                    columns.isEmpty() ? List.<Expr>of() : bind(term, columns).operands(Operator.AND)) {
                if (part instanceof Expr.Call call && target.restriction().allows(call)) {
                    Optional<Expr> loose = planning.isExact(call) ? Optional.of(call) : planning.meaning.loosen(call);
                    if (loose.isPresent()) {
                        planning.pushdown
                                .sendable(target.use().table.catalog(), loose.get())
                                .ifPresent(parts::add);
                    }
                }
            }
        } catch (Declined declined) {
            planning.pushdown.keep(declined.reason());
        }
        parts.addAll(ranges(
                term, target, parts.size() < Math.max(1, Comparison.of(term).size())));
        return parts.isEmpty() ? Optional.empty() : Optional.of(Expr.junction(Operator.AND, parts));
    }

    /** The names in a text that are the target's columns. Empty if it has a subquery, or reads any other relation. */
    private Map<Name, Expr.Ref> columns(Term term, Target target) throws SQLException {
        Map<Name, Expr.Ref> columns = new LinkedHashMap<>();
        for (Term.Column mention : term.hasSubquery() ? List.<Term.Column>of() : scopes.columnsIn(term)) {
            Name name = mention.name();
            Scopes.RelationColumn column = scopes.column(mention);
            if (column != null && planning.outline().isOf(target, column)) {
                columns.put(name, requireNonNull(column.origin()).ref());
            } else if (column != null
                    || name.qualifier() != null
                    || isTakenAtSource(name.last().value(), target.use())) {
                return Map.of();
            }
        }
        return columns;
    }

    /** Whether a name that means something else here would mean a column or a table in the query that the source is sent. */
    private static boolean isTakenAtSource(String name, TableUse use) {
        return name.matches("(?i)t\\d+")
                || use.table.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
    }

    private Expr bind(Term term, Map<Name, Expr.Ref> columns) throws SQLException, Declined {
        return PartBinder.attempt(() -> planning.binder.condition(term, planning.binder.names(columns)));
    }

    /** The user's own text, for a catalog that reads it as the server would. */
    private Optional<Expr> asTyped(Term term, Map<Name, Expr.Ref> columns, TableUse use) throws SQLException {
        Span text = term.span();
        Traits traits = planning.query.traits(text);
        boolean isPortable = ConstantOperands.isSteady(term, planning.query)
                && !traits.readsClock()
                && new Splice().render(text).parameters().isEmpty()
                && columns.values().stream()
                        .noneMatch(ref -> requireNonNull(ref.column()).quirk() == Catalog.Quirk.ZERO_REPLACED);
        Host.Calls calls = isPortable ? planning.calls(traits.unknownFunctions()) : Host.Calls.NONE;
        if (!isPortable || !calls.areBuiltIn() || !calls.areImmutable() || !calls.areScalar()) {
            return Optional.empty();
        }
        try {
            use.table
                    .catalog()
                    .requireSameReading(
                            text,
                            columns.values().stream()
                                    .map(ref -> ref.type().name())
                                    .collect(Collectors.toSet()));
        } catch (Declined declined) {
            planning.pushdown.keep(declined.reason());
            return Optional.empty();
        }
        List<Expr> pieces = new ArrayList<>();
        int start = 0;
        for (Map.Entry<Name, Expr.Ref> column : columns.entrySet()) {
            pieces.add(piece(text.slice(start, column.getKey().span().from() - text.from())));
            pieces.add(column.getValue());
            start = column.getKey().span().to() - text.from();
        }
        pieces.add(piece(text.rest(start)));
        Expr expression = Expr.verbatim(Type.BOOLEAN, pieces);
        // The catalog says whether it is valid there.
        return planning.pushdown
                .make(Rel.Select.of(List.of(Constants.of(1)), use.input, List.of(expression)))
                .map(offer -> expression);
    }

    private Expr piece(Span text) {
        Splice plain = new Splice();
        plain.replaceSymbol(text, "??", "?");
        return Expr.verbatim(text.isEmpty() ? "" : " " + plain.render(text).text() + " ");
    }
}
