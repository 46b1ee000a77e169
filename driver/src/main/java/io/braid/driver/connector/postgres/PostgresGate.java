package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import java.sql.SQLException;

/** An error ends a PostgreSQL transaction, and a query can write. So each question goes behind a {@link Fence}. */
final class PostgresGate extends Gate {
    private final Vendor vendor;
    private final PgjdbcStream stream;

    PostgresGate(Vendor vendor) {
        super(vendor.connection());
        this.vendor = vendor;
        this.stream = new PgjdbcStream(connection);
    }

    @Override
    public <T> T pass(Addition kind, Call<T> send) throws SQLException {
        return stream.withoutResultLimit(send);
    }

    @Override
    public <T> T ask(Addition kind, RemoteQuery question, Sender<T> sender) throws SQLException {
        if (vendor.transaction() == Vendor.Transaction.FAILED) {
            return super.ask(kind, question, sender);
        }
        Fence fence = Fence.of(vendor, kind.leaves(Addition.Mark.SIDE_EFFECTS));
        try {
            return super.ask(kind, fence.around(question), sender);
        } catch (SQLException e) {
            Resources.closeAfter(e, fence::undo);
            throw e;
        }
    }
}
