package io.braid.driver.connector.postgres;

import io.braid.driver.connector.CellDecoder;
import io.braid.driver.connector.TextRow;
import io.braid.driver.spi.Decoder;
import io.braid.driver.spi.RowFormat;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;

/** Decodes rows with a {@code PgResultSet} that holds one row, whose cells are swapped. */
final class PgjdbcFormat implements RowFormat {
    private final Field[] fields;

    PgjdbcFormat(Field[] fields) {
        this.fields = fields;
    }

    int oid(int column) {
        return fields[column - 1].getOID();
    }

    @Override
    public Decoder decoder(Connection user) throws SQLException {
        // With any other encoding pgjdbc must decode the text itself.
        boolean utf8 = "UTF8".equals(user.unwrap(PGConnection.class).getParameterStatus("client_encoding"));
        return new TextRow(
                vendorDecoder(user),
                Stream.of(fields)
                        .map(field -> field.getFormat() == Field.TEXT_FORMAT
                                ? kind(field.getOID(), utf8)
                                : TextRow.Kind.OTHER)
                        .toList(),
                utf8,
                TimeZone.getDefault());
    }

    private static TextRow.Kind kind(int oid, boolean utf8) {
        return switch (oid) {
            case Oid.INT2, Oid.INT4, Oid.INT8 -> TextRow.Kind.INTEGER;
            case Oid.NUMERIC -> TextRow.Kind.DECIMAL;

            case Oid.TIMESTAMP -> TextRow.Kind.LOCAL_TIMESTAMP;
            default -> utf8 ? TextRow.Kind.TEXT : TextRow.Kind.OTHER;
        };
    }

    private Decoder vendorDecoder(Connection user) throws SQLException {
        byte[][] cells = new byte[fields.length][];
        ResultSet row = user.createStatement()
                .unwrap(BaseStatement.class)
                .createDriverResultSet(fields, new ArrayList<>(List.of(new Tuple(cells))));
        row.next();
        return new CellDecoder(row, cells);
    }
}
