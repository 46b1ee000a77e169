package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One side of a range site as a query of its own, for estimates, samples and boundaries. */
final class SiteInput {
    private final Interval interval;
    private final Scope scope;
    private final Context context;
    private final Splice splice;
    private final Sql from;
    private final List<Sql> filters = new ArrayList<>();

    SiteInput(Interval interval, RangeSite site, Splice splice, Context context) throws SQLException, Declined {
        this.interval = interval;
        this.context = context;
        this.splice = splice;
        this.scope = site.scope().ownerOf(interval.relations().iterator().next());
        this.from = Sql.join(
                " CROSS JOIN ",
                interval.relations().stream()
                        .map(relation -> splice.render(relation.span()))
                        .toList());
        // The user's own filters keep a cast away from the rows that it would fail on.
        for (Predicate conjunct : scope.block().equals(site.scope().block())
                ? site.conjuncts()
                : scope.block().conjuncts()) {
            Set<From.Relation> read =
                    conjunct.span().mentions("select") ? Set.of() : scope.relationsOf(conjunct.span());
            if (!read.isEmpty() && interval.relations().containsAll(read)) {
                filters.add(conjunct.asConjunct(splice));
            }
        }
    }

    Interval interval() {
        return interval;
    }

    Sql low() {
        return splice.render(interval.low());
    }

    Sql high() {
        return splice.render(interval.high());
    }

    Sql from() {
        return from;
    }

    /** Its filters as a {@code WHERE} clause, to which {@code AND} and more can be added. */
    Sql where() {
        return Sql.format(" WHERE %s", filters.isEmpty() ? Sql.of("1 = 1") : Sql.join(" AND ", filters));
    }

    Sql standalone(Sql query) {
        return scope.standalone(query);
    }

    /** The columns of its low and high ends. */
    List<Column> types() throws SQLException, Declined {
        return scope.describe(Sql.format("%s AS braid_low, %s AS braid_high", low(), high()), from);
    }

    double rows() throws SQLException, Declined {
        if (interval.relations().size() == 1) {
            return estimate().rows();
        }
        double most = 0;
        for (From.Relation relation : interval.relations()) {
            most = Math.max(most, scope.rowsOf(relation));
        }
        return most;
    }

    Estimate estimate() throws SQLException, Declined {
        return context.estimate(standalone(Sql.format("SELECT 1 FROM %s%s", from, where())));
    }

    /** Whether its ends are stored values, so that computing them for more rows cannot fail. */
    boolean isStored() throws SQLException, Declined {
        for (From.Relation relation : interval.relations()) {
            if (!isStoredTable(relation)) {
                return false;
            }
        }
        return Name.column(interval.low()) != null && Name.column(interval.high()) != null;
    }

    boolean isStoredTable(From.Relation relation) throws SQLException, Declined {
        return relation instanceof From.Table table
                && context.query().tree().tables().contains(table)
                && context.tables().get(table.name()).viewDefinition() == null;
    }
}
