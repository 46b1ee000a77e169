package io.braid.spark.join;

import io.braid.driver.operator.Keys;
import io.braid.spark.compat.Seqs;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** Reads a key as a long that never falls as the key rises. It may lose digits, as each match is tested again. */
record SearchKey(Expression bound) implements Serializable {
    static SearchKey of(Expression key, Seq<Attribute> input) {
        return new SearchKey(
                BindReferences.bindReference(key, package$.MODULE$.AttributeSeq(Seqs.seq(Seqs.list(input))), false));
    }

    static boolean suits(DataType type) {
        return type instanceof NumericType
                || type instanceof DateType
                || type instanceof TimestampType
                || type instanceof TimestampNTZType;
    }

    @Nullable
    Long read(InternalRow row) {
        Object value = bound.eval(row);
        if (value instanceof Decimal decimal) {
            return Keys.ordered(decimal.toDouble());
        }
        if (value instanceof Double || value instanceof Float) {
            return Keys.ordered(((Number) value).doubleValue());
        }
        return value == null ? null : ((Number) value).longValue();
    }
}
