package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps MySQL from putting an exact column into the index on a repeated relation when it is compared as a double. Past
 * 2^53 several integers equal one double, and a lookup would find only one of them.
 */
final class LooseEqualities {
    private LooseEqualities() {}

    /** {@code exactSubquery} is one that is known to give an exact number. */
    static void hideFromIndex(From.Relation repeated, Scope scope, @Nullable Term exactSubquery, Splice splice)
            throws SQLException {
        for (Term conjunct : scope.block().conditions()) {
            for (Comparison test : Comparison.equalities(conjunct)) {
                if (isLoose(test.left(), test.right(), repeated, scope, exactSubquery)) {
                    splice.wrap(conjunct.span(), Sql.of("(("), Sql.of(") IS TRUE)"));
                }
            }
        }
    }

    private static boolean isLoose(
            Term column, Term other, From.Relation repeated, Scope scope, @Nullable Term exactSubquery)
            throws SQLException {
        Scope.Reference key = reference(column, scope);
        if (key == null || !key.relation().equals(repeated) || !isExact(key.column())) {
            return false;
        }
        try {
            return !isExact(scope.type(Expression.of(other)));
        } catch (Declined unknown) {
            return !other.equals(exactSubquery);
        }
    }

    private static Scope.@Nullable Reference reference(Term expression, Scope scope) throws SQLException {
        try {
            return scope.column(expression);
        } catch (Declined noColumn) {
            return null;
        }
    }

    static boolean isExact(DescribedColumn column) {
        return column.type() == KeyType.INTEGER || column.type() == KeyType.DECIMAL;
    }
}
