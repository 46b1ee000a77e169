package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a window divides a relation's rows by the equalities that join it. No partition has two values that an equality tells apart.
 *
 * @param areExact whether the rows that equal one value are also sure to be just one partition
 */
record WindowKeys(List<Expression> partitions, boolean areExact) {
    /** The windows are to be sorted by the operands of {@code order}. */
    static WindowKeys of(List<EqualKey> keys, Expression order, Scope scope, Phrasings phrasings)
            throws SQLException, Declined {
        List<Expression> partitions = new ArrayList<>();
        boolean areExact = true;
        for (EqualKey key : keys) {
            phrasings.equalKey(key.own(), key.other(), scope);
            Phrasings.Partition partition = phrasings.partition(key.own(), scope);
            partitions.add(partition.by());
            phrasings.sortCheck(key.own(), scope).ifPresent(partitions::add);
            KeyType type = scope.type(key.own()).type();
            // Where a char(n) is padded, it equals more than one varchar.
            areExact &= partition.keepsEqualsTogether()
                    && ((type.isNumber() || type.isTime())
                            ? scope.areAlike(key.own(), key.other())
                            : type == scope.type(key.other()).type());
        }
        for (Term sorted : new LinkedHashSet<>(order.operands())) {
            phrasings.sortCheck(Expression.of(sorted), scope).ifPresent(partitions::add);
        }
        return new WindowKeys(partitions, areExact);
    }

    WindowKeys and(Expression partition) {
        return new WindowKeys(
                Stream.concat(partitions.stream(), Stream.of(partition)).toList(), areExact);
    }

    /** What goes in the parentheses after {@code OVER}. */
    Expression window(Expression order) {
        return Expression.format(
                (partitions.isEmpty() ? "" : "PARTITION BY $1 ") + "ORDER BY $2",
                Expression.join(", ", partitions),
                order);
    }
}
