package io.braid.rewriter.federate.model;

import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.warehouse.Warehouse;

/** Where a piece of a federated statement can run. */
public enum Engine {
    DUCKDB,
    POSTGRES,
    MYSQL,
    /** A source that is sent standard SQL on exact numbers and dates. */
    WAREHOUSE,
    /** Any other source, from which only columns are read. */
    OTHER;

    public static Engine of(Dialect dialect) {
        return switch (dialect.family()) {
            case POSTGRES -> POSTGRES;
            case MYSQL -> MYSQL;
            case STANDARD -> dialect instanceof Warehouse ? WAREHOUSE : OTHER;
        };
    }
}
