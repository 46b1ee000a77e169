package io.braid.driver.connector.postgres;

import io.braid.driver.spi.ConcurrentChange;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The stored tables that a split was planned on. PostgreSQL attaches a partition or a child without waiting for readers, and
 * plans with it whatever their snapshot, so only its plan can tell whether a query reads one more.
 *
 * @param names each as its schema and name
 */
public record KnownTables(Set<List<String>> names) implements Serializable {
    static KnownTables of(Split split) {
        return new KnownTables(split.tables().stream()
                .flatMap(table -> table.members().stream())
                .map(member -> List.of(member.schema(), member.name()))
                .collect(Collectors.toUnmodifiableSet()));
    }

    /** Declines if the query would now read any other table. */
    void requireOnly(RemoteQuery query, Connection reader) throws SQLException, Declined {
        RemoteQuery explain =
                new RemoteQuery(Sql.format("EXPLAIN (VERBOSE, FORMAT JSON) %s", query.sql()), query.bindings());
        try (Statement statement = explain.open(reader)) {
            String json = Probe.text(explain.executeQuery(statement)).get(0).get(0);
            for (List<String> name : PostgresPlan.parse(String.valueOf(json)).schemasAndTables()) {
                Declined.unless(
                        names.contains(name), String.join(".", name) + " was attached after the snapshot was taken");
            }
        }
    }

    /** For a part that has started, and none of whose rows has been passed on. It is too late to decline. */
    void checkStarted(RemoteQuery part, Connection reader) throws SQLException {
        try {
            requireOnly(part, reader);
        } catch (Declined declined) {
            throw ConcurrentChange.betweenParts(declined.reason());
        }
    }
}
