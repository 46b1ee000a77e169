package io.braid.rewriter.federation.split;

import io.braid.rewriter.federation.bind.Comparisons;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.util.List;

/**
 * An equality that lets one fragment be asked for only the keys that another has.
 *
 * @param keysColumn the column in DuckDB that holds the keys
 */
public record DynamicFilter(Fragment source, String keysColumn, Type keyType, Fragment target, Expr.Ref targetKey) {
    /** More keys than this are not sent. */
    public static final int MAX_KEYS = 50_000;

    private static final int MAX_CHARACTERS = 400_000;

    /** A query for the keys as text, and one more than can be sent if there are too many. */
    public String keysQuery() {
        return "SELECT CAST(key AS VARCHAR) FROM (SELECT DISTINCT " + keysColumn + " AS key FROM " + source.table()
                + " WHERE " + keysColumn + " IS NOT NULL LIMIT " + (MAX_KEYS + 1) + ") ORDER BY key";
    }

    /** Not if they are too many, or too long for the smallest packet that servers are set to take. */
    public boolean isWorthSending(List<String> keys) {
        return keys.size() <= MAX_KEYS
                && keys.stream().mapToLong(String::length).sum() <= MAX_CHARACTERS;
    }

    /** The condition for the target. */
    public Expr filter(List<String> keys) {
        if (keys.isEmpty()) {
            return new Expr.Constant(Type.BOOLEAN, false);
        }
        Type type = keyType.isExact() ? keyType : targetKey.type().is(Type.Kind.ENUM) ? Type.TEXT : targetKey.type();
        return Comparisons.isIn(
                targetKey,
                keys.stream()
                        .<Expr>map(key -> new Expr.Constant(type, value(key)))
                        .toList());
    }

    /** Whether keys of these types can be written so that the target finds every row that DuckDB would match. */
    static boolean suits(Type source, Type target) {
        return (source.isExact() && target.isExact())
                || (source.isCollated() && target.isCollated())
                || (source.kind() == target.kind()
                        && (source.is(Type.Kind.DATE) || source.is(Type.Kind.TIMESTAMP) || source.is(Type.Kind.UUID)));
    }

    private Object value(String key) {
        if (keyType.isExact()) {
            return new BigDecimal(key);
        }
        return keyType.is(Type.Kind.DATE)
                ? Times.date(key)
                : keyType.is(Type.Kind.TIMESTAMP) ? Times.timestamp(key) : key;
    }
}
