package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.spi.HeapSyntax;
import io.braid.rewriter.sql.Sql;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Rows by {@code ctid}, and tables by {@code oid}. */
final class PostgresHeaps implements HeapSyntax {
    @Override
    public String position() {
        return "ctid";
    }

    @Override
    public List<Sql> onPages(String alias, long first, OptionalLong end) {
        Sql from = Sql.of(alias + ".ctid >= '(" + first + ",0)'");
        return end.isEmpty() ? List.of(from) : List.of(from, Sql.of(alias + ".ctid < '(" + end.getAsLong() + ",0)'"));
    }

    @Override
    public Sql only(Sql table) {
        return Sql.format("ONLY %s", table);
    }

    /** A schema is renamed, or a new table hides an old one, without waiting for readers. The planner folds this away, so it costs no time. */
    @Override
    public Sql isSameTable(String name, long id) {
        return Sql.of("CASE WHEN " + PostgresDialect.string(name) + "::regclass = " + id + " THEN 't' ELSE "
                + PostgresDialect.string(name + " was replaced during the read") + " END::bool");
    }

    @Override
    public Sql tableId(String alias) {
        return Sql.of(alias + ".tableoid");
    }

    @Override
    public Sql isOneOf(Sql tableId, List<Long> ids) {
        return Sql.format(
                "%s = ANY ('{" + ids.stream().map(String::valueOf).collect(Collectors.joining(",")) + "}')", tableId);
    }
}
