package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.pushdown.Bounds;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyFilters;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.Monotone;
import io.braid.rewriter.federation.pushdown.OwnKeys;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the limits on a shipped column that only the own server can compute: a subquery, a function of the user's, or the other side of a range
 * join. They are asked for now, to learn what they leave of the table, and again as join keys are, just before it is read.
 */
record BoundLinks(Planning planning, Map<TableUse, ShippedTable> holders) {
    // Below this, reading the catalog's table costs less than asking.
    private static final int FEWEST_ROWS = 5_000;
    private static final double LARGEST_SHARE = 0.8;
    private static final Set<Integer> EXACT_TYPES = Set.of(
            Types.SMALLINT,
            Types.INTEGER,
            Types.BIGINT,
            Types.NUMERIC,
            Types.DECIMAL,
            Types.DATE,
            Types.TIMESTAMP,
            Types.TIMESTAMP_WITH_TIMEZONE);

    /** Limits that come from the same rows, so that each row's make one range. */
    private record Family(Monotone function, From scope, Set<From.Relation> relations) {}

    /** {@code isSettled} tells the conditions that are no longer the server's. */
    List<KeyLink> find(Predicate<Span> isSettled) throws SQLException {
        Map<Family, List<LimitedColumn>> families = new LinkedHashMap<>();
        for (Condition condition : planning.conditions) {
            if (!isSettled.test(condition.span())) {
                gather(condition.term(), condition.scope(), condition, families);
            }
            for (Term operand : condition.term().operandsOf("exists")) {
                // With an aggregate, the subquery would have a row whatever it finds.
                if (operand instanceof Term.Subquery subquery
                        && subquery.query() instanceof Block inner
                        && planning.scopes.onlyJoinsAndFilters(inner)
                        && planning.query.traits(inner.selectList()).isRowByRow()
                        && !isSettled.test(inner.span())) {
                    for (Term conjunct : inner.conjuncts()) {
                        gather(conjunct, inner.from(), condition, families);
                    }
                }
            }
        }
        List<KeyLink> links = new ArrayList<>();
        for (List<LimitedColumn> family : families.values()) {
            try {
                links.add(link(family));
            } catch (Declined declined) {
                planning.pushdown.keep("no bound is sent, because " + declined.reason());
            }
        }
        return links;
    }

    /** {@code test} holds for some row of {@code scope} whenever the condition holds. */
    private void gather(Term test, From scope, Condition condition, Map<Family, List<LimitedColumn>> families)
            throws SQLException {
        for (LimitedColumn limited : LimitedColumn.in(test, planning)) {
            try {
                if (planning.outline().restricts(condition, limited.column()) && isWanted(limited)) {
                    Family family =
                            new Family(limited.function(), scope, OwnInputs.outerRelations(limited.limit(), planning));
                    families.computeIfAbsent(family, unused -> new ArrayList<>())
                            .add(limited);
                }
            } catch (Declined unknown) {
                planning.pushdown.keep(unknown.reason());
            }
        }
    }

    /** Join keys and filters see to equal columns and to constants. */
    private boolean isWanted(LimitedColumn limited) throws SQLException {
        ShippedTable table = holders.get(limited.use());
        Term limit = limited.limit();
        boolean isKey = limited.asLow() == limited.asHigh()
                && limited.function().steps().isEmpty()
                && limit instanceof Term.Column;
        if (table == null
                || !table.takesKeys(limited.use())
                || table.fragment().orElseThrow().estimatedRows() < Math.min(FEWEST_ROWS, planning.threshold)
                || isKey
                || limit instanceof Term.Literal
                || limit instanceof Term.Parameter
                || TimeFunctions.format(limited.operand()).isPresent()) {
            return false;
        }
        for (Term.Column name : planning.scopes.columnsIn(limit)) {
            Scopes.Origin origin = planning.scopes.origin(name);
            if (origin != null && !origin.use().isOwn()) {
                return false;
            }
        }
        return limited.asCondition(planning).isEmpty();
    }

    private KeyLink link(List<LimitedColumn> family) throws SQLException, Declined {
        Optional<LimitedColumn> low =
                family.stream().filter(each -> each.asLow() != Bounds.Side.OPEN).findFirst();
        Optional<LimitedColumn> high = family.stream()
                .filter(each -> each.asHigh() != Bounds.Side.OPEN)
                .findFirst();
        List<Term> limits = Stream.concat(low.stream(), high.stream())
                .map(LimitedColumn::limit)
                .distinct()
                .toList();
        Fragment target =
                requireNonNull(holders.get(family.get(0).use())).fragment().orElseThrow();
        OwnInputs inputs = new OwnInputs(limits, planning);
        Bounds bounds = new Bounds(
                family.get(0).function(),
                low.map(LimitedColumn::asLow).orElse(Bounds.Side.OPEN),
                high.map(LimitedColumn::asHigh).orElse(Bounds.Side.OPEN),
                inputs.mayHaveInstant() && planning.meaning.computesConstants());
        Splice typed = planning.query.splice();
        KeyFilters filters = new KeyFilters(target);
        Declined.unless(
                filters.add(bounds, ask(limits, inputs, target.estimatedRows()), planning.meaning),
                "its limits are open");
        double rows = planning.pushdown.rowsWith(target, filters.single());
        Declined.unless(
                rows <= LARGEST_SHARE * target.estimatedRows() || planning.threshold == 0, "it would keep most rows");
        OwnKeys own = new OwnKeys(
                texts(limits, inputs, typed, ""),
                texts(limits, inputs, StatementText.escaped(planning), ""),
                limits.stream().map(limit -> limit.span().toString()).collect(Collectors.joining(" to ")),
                rows,
                inputs.readsClock(),
                null);
        return new KeyLink(own, target, bounds);
    }

    /** The limits as they are now, if they are cheap to find, few, and of types whose texts are exact. */
    private List<String> ask(List<Term> limits, OwnInputs inputs, double targetRows) throws SQLException, Declined {
        Catalog own = planning.scopes.ownCatalog();
        Splice typed = planning.query.splice();
        Estimate estimate = own.estimate(values(limits, inputs, typed)).orElseThrow(SourceMetadata::noEstimate);
        Declined.unless(
                estimate.rows() <= 5 * Bounds.MOST
                        && estimate.joins().seconds() < 0.1
                        && (!estimate.fullScan()
                                || inputs.storedRows()
                                        <= Math.max(FEWEST_ROWS, targetRows) * OwnKeyQueries.OWN_ROWS_PER_SHIPPED),
                "its limits would be too many, or too slow to find");
        Catalog.Answer answer = own.ask(texts(limits, inputs, typed, ", braid_limits.*"));
        Declined.unless(
                EXACT_TYPES.containsAll(answer.types().subList(1, answer.types().size())),
                "its limits are not exact numbers or times");
        Declined.unless(answer.rows().size() <= Bounds.MOST, "its limits are too many");
        return answer.rows().stream().map(row -> String.valueOf(row.get(0))).toList();
    }

    private static Sql values(List<Term> limits, OwnInputs inputs, Splice splice) {
        List<Sql> items = IntStream.range(0, limits.size())
                .mapToObj(i -> Sql.format(
                        "%s AS braid_" + i, splice.render(limits.get(i).span())))
                .toList();
        return inputs.select(Sql.join(", ", items), splice);
    }

    /** Each row's limits once, as {@link Bounds} reads them. One that is NULL lets no row through. */
    private Sql texts(List<Term> limits, OwnInputs inputs, Splice splice, String moreItems) {
        boolean isPair = limits.size() == 2;
        return Sql.format(
                "SELECT %s" + moreItems + " FROM (SELECT DISTINCT * FROM (%s) braid_rows WHERE braid_0 IS NOT NULL"
                        + (isPair ? " AND braid_1 IS NOT NULL" : "") + " LIMIT " + (Bounds.MOST + 1) + ") braid_limits",
                planning.host.syntax().asText(Sql.of(isPair ? "concat(braid_0, '|', braid_1)" : "braid_0")),
                values(limits, inputs, splice));
    }
}
