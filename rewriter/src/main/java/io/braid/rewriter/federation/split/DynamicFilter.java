package io.braid.rewriter.federation.split;

/**
 * An equality that lets one fragment be asked for only the keys that another has.
 *
 * @param keysColumn the column in DuckDB that holds the keys
 */
public record DynamicFilter(Fragment source, String keysColumn, Fragment target, JoinKeys keys)
        implements ReadOrder.Link<Fragment> {
    /** A query for the keys as text. If they are too many, it gives only a NULL. */
    public String keysQuery() {
        int most = keys.most(target.estimatedRows());
        return """
                WITH found AS MATERIALIZED (SELECT DISTINCT %s AS key FROM %s WHERE %1$s IS NOT NULL LIMIT %d)
                SELECT CAST(key AS VARCHAR) FROM (FROM found WHERE (SELECT count(*) FROM found) < %3$d
                  UNION ALL SELECT NULL WHERE (SELECT count(*) FROM found) = %3$d ORDER BY key)""".formatted(keysColumn, source.table(), most + 1);
    }
}
