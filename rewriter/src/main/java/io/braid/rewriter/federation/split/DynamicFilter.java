package io.braid.rewriter.federation.split;

/**
 * An equality that lets one fragment be asked for only the keys that another has.
 *
 * @param keysColumn the column in DuckDB that holds the keys
 */
public record DynamicFilter(Fragment source, String keysColumn, Fragment target, JoinKeys keys)
        implements ReadOrder.Link<Fragment> {
    /** A query for the keys as text, and one more than can be sent if there are too many. */
    public String keysQuery() {
        return "SELECT CAST(key AS VARCHAR) FROM (SELECT DISTINCT " + keysColumn + " AS key FROM " + source.table()
                + " WHERE " + keysColumn + " IS NOT NULL LIMIT " + (JoinKeys.MAX_KEYS + 1) + ") ORDER BY key";
    }
}
