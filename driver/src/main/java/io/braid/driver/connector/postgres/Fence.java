package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Vendor;
import java.sql.SQLException;

/**
 * Statements that go around a query, in the same round trip, so that its failure need not end the program's transaction. Behind one that
 * {@code isReadOnly}, the server also keeps it from writing, whatever its views, policies and functions have come to be.
 */
record Fence(Vendor vendor, boolean isInTransaction, boolean isReadOnly) {
    static final String READ_ONLY = "SET LOCAL transaction_read_only = on";

    static Fence of(Vendor vendor, boolean isReadOnly) throws SQLException {
        return new Fence(vendor, vendor.isInTransaction(), isReadOnly);
    }

    /** Read-only ends with the savepoint, even if that is released. */
    RemoteQuery around(RemoteQuery query) {
        if (isInTransaction) {
            return query.within(
                    "SAVEPOINT braid_fence; " + (isReadOnly ? READ_ONLY + "; " : "") + "%s\n; RELEASE braid_fence");
        }
        return isReadOnly ? query.within("BEGIN READ ONLY; %s\n; COMMIT") : query;
    }

    /** For after a failure. Under {@code autosave=always} the driver has already seen to it. */
    void undo() throws SQLException {
        Vendor.Transaction state = vendor.transaction();
        if (isInTransaction ? state == Vendor.Transaction.FAILED : state != Vendor.Transaction.NONE) {
            Probe.execute(
                    vendor.connection(), isInTransaction ? "ROLLBACK TO braid_fence; RELEASE braid_fence" : "ROLLBACK");
        }
    }
}
