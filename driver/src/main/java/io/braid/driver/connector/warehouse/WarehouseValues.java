package io.braid.driver.connector.warehouse;

import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Type;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A warehouse's values fit their columns' types, but its times may be finer than those that cross databases. */
final class WarehouseValues implements ValueReader {
    /** Hive's driver has no {@code getBytes}. */
    @Override
    public byte @Nullable [] bytes(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        return value instanceof Blob blob ? blob.getBytes(1, Math.toIntExact(blob.length())) : (byte[]) value;
    }

    @Override
    public @Nullable String text(ResultSet row, int column, Type type) throws SQLException {
        String text = row.getString(column);
        return text == null ? null : ValueReader.inMicroseconds(text, type);
    }
}
