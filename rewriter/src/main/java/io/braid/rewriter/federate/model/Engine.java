package io.braid.rewriter.federate.model;

import io.braid.rewriter.dialect.Dialect;

/** Where a piece of a federated statement can run. */
public enum Engine {
    DUCKDB,
    POSTGRES,
    MYSQL,
    /** Any other source, from which only columns are read. */
    OTHER;

    public static Engine of(Dialect dialect) {
        return switch (dialect.family()) {
            case POSTGRES -> POSTGRES;
            case MYSQL -> MYSQL;
            case STANDARD -> OTHER;
        };
    }
}
