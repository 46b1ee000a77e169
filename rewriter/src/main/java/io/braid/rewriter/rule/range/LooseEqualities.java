package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps MySQL from putting an exact column into the index on a repeated relation when it is compared as a double. Past
 * 2^53 several integers equal one double, and a lookup would find only one of them.
 */
final class LooseEqualities {
    private LooseEqualities() {}

    static void hideFromIndex(From.Relation repeated, Scope scope, Splice splice) throws SQLException {
        for (Predicate conjunct : Stream.concat(
                        scope.block().conjuncts().stream(),
                        joinConjuncts(scope.block().from()))
                .toList()) {
            for (Comparison test : Comparison.of(conjunct)) {
                if (test.operator() == Comparison.Operator.EQUAL
                        && (isLoose(test.left(), test.right(), repeated, scope)
                                || isLoose(test.right(), test.left(), repeated, scope))) {
                    splice.wrap(conjunct.span(), Sql.of("(("), Sql.of(") IS TRUE)"));
                }
            }
        }
    }

    private static boolean isLoose(Span column, Span other, From.Relation repeated, Scope scope) throws SQLException {
        Scope.Reference key = reference(column, scope);
        if (key == null || !key.relation().equals(repeated) || !isExact(key.column())) {
            return false;
        }
        Scope.Reference partner = reference(other, scope);
        return partner == null || !isExact(partner.column());
    }

    private static Scope.@Nullable Reference reference(Span expression, Scope scope) throws SQLException {
        try {
            return scope.column(expression);
        } catch (Declined noColumn) {
            return null;
        }
    }

    private static boolean isExact(Column column) {
        return column.type() == KeyType.INTEGER || column.type() == KeyType.DECIMAL;
    }

    private static Stream<Predicate> joinConjuncts(From from) {
        return from instanceof From.Join join
                ? Stream.of(
                                Predicate.conjuncts(join.on()).stream(),
                                joinConjuncts(join.left()),
                                joinConjuncts(join.right()))
                        .flatMap(part -> part)
                : Stream.empty();
    }
}
