package io.braid.rewriter.rule.partition;

import io.braid.rewriter.dialect.PostgresDialect;
import io.braid.rewriter.sql.Sql;

/**
 * A condition that fails a part if a name has come to mean another table. PostgreSQL renames a schema, or lets a new table
 * hide an old one, without waiting for readers. The planner folds the condition away, so it costs no round trip and no time.
 */
final class SameTable {
    private SameTable() {}

    static Sql guard(String name, long id) {
        return Sql.of("CASE WHEN " + PostgresDialect.string(name) + "::regclass = " + id + " THEN 't' ELSE "
                + PostgresDialect.string(name + " was replaced during the read") + " END::bool");
    }
}
