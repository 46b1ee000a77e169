package io.braid.driver.jdbc;

import java.sql.ResultSet;

/** The results that a program asked for when it made a statement. Some drivers cannot be asked for this later. */
record ResultKind(int type, int concurrency) {
    static final ResultKind USUAL = new ResultKind(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);

    boolean isScrollable() {
        return type != ResultSet.TYPE_FORWARD_ONLY;
    }

    boolean isUpdatable() {
        return concurrency != ResultSet.CONCUR_READ_ONLY;
    }
}
