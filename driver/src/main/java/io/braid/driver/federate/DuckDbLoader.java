package io.braid.driver.federate;

import io.braid.driver.source.Watch;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.federate.model.Times;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.split.Fragment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Copies a source's rows into DuckDB. A value that its column's type cannot hold is an error, never a changed value. */
final class DuckDbLoader {
    private static final int ROWS_BETWEEN_CHECKS = 4096;
    private static final long MICROS_PER_SECOND = 1_000_000;

    private DuckDbLoader() {}

    /** Copies one value of the current row. */
    private interface Copier {
        void copy(ResultSet row, int column, DuckDBAppender table) throws SQLException;
    }

    private record Target(Fragment fragment, DuckDBAppender table, int firstColumn, List<Copier> copiers) {}

    static long[] load(
            Connection duck,
            ResultSet rows,
            List<Fragment> fragments,
            Engine engine,
            Watch watch,
            UnaryOperator<SQLException> translate)
            throws SQLException {
        List<Target> targets = new ArrayList<>();
        int firstColumn = fragments.size() == 1 ? 1 : 2;
        for (Fragment fragment : fragments) {
            DuckDBAppender table = duck.unwrap(DuckDBConnection.class)
                    .createAppender(DuckDBConnection.DEFAULT_SCHEMA, fragment.table());
            targets.add(new Target(
                    fragment,
                    table,
                    firstColumn,
                    fragment.types().stream().map(type -> copier(type, engine)).toList()));
            firstColumn += fragment.types().size();
        }
        long[] counts = new long[fragments.size()];
        while (rows.next()) {
            int part = counts.length == 1 ? 0 : rows.getInt(1);
            copyRow(rows, targets.get(part), translate);
            if (++counts[part] % ROWS_BETWEEN_CHECKS == 0) {
                watch.check();
            }
        }
        try {
            for (Target target : targets) {
                target.table.flush();
                target.table.close();
            }
        } catch (SQLException e) {
            throw translate.apply(e);
        }
        return counts;
    }

    private static void copyRow(ResultSet row, Target target, UnaryOperator<SQLException> translate)
            throws SQLException {
        target.table.beginRow();
        for (int i = 0; i < target.copiers.size(); i++) {
            try {
                target.copiers.get(i).copy(row, target.firstColumn + i, target.table);
            } catch (SQLException | ArithmeticException | DateTimeException | IllegalArgumentException e) {
                throw new SQLDataException(
                        "A value of " + target.fragment.describe(i) + " cannot cross databases as "
                                + target.fragment.types().get(i)
                                + " without loss. Filter it out, or convert it in a view at its source.",
                        "22003",
                        e);
            }
        }
        try {
            target.table.endRow();
        } catch (SQLException e) {
            throw translate.apply(e);
        }
    }

    private static Copier copier(Type type, Engine engine) {
        return switch (type.kind()) {
            case SMALLINT ->
                whole((value, table) -> table.append(BigInteger.valueOf(value).shortValueExact()));
            case INTEGER -> whole((value, table) -> table.append(Math.toIntExact(value)));
            case BIGINT -> whole((value, table) -> table.append(value));
            case NUMERIC -> (row, column, table) -> table.append(decimal(row.getBigDecimal(column), type));
            case BINARY -> (row, column, table) -> table.append(row.getBytes(column));
            case REAL ->
                text((text, table) -> table.append(
                        engine == Engine.MYSQL ? (float) Double.parseDouble(text) : Float.parseFloat(text)));
            case DOUBLE -> text((text, table) -> table.append(Double.parseDouble(text)));
            case BOOLEAN ->
                engine == Engine.MYSQL
                        ? whole((value, table) -> table.append(truth(value)))
                        : text((text, table) -> table.append(text.matches("(?i)t|true|1")));
            case CHAR -> text((text, table) -> table.append(withoutPadding(text)));
            case DATE -> text((text, table) -> table.appendEpochDays(days(Times.date(text))));
            case TIMESTAMP, TIMESTAMPTZ ->
                text((text, table) -> table.appendEpochMicros(micros(Times.instant(text, ZoneOffset.UTC))));
            case TIME -> text((text, table) -> table.append(LocalTime.parse(text)));
            case VARCHAR, TEXT, UUID, ENUM, OPAQUE, UNKNOWN, INTERVAL -> text((text, table) -> table.append(text));
        };
    }

    private interface WholeWriter {
        void write(long value, DuckDBAppender table) throws SQLException;
    }

    private interface TextWriter {
        void write(String text, DuckDBAppender table) throws SQLException;
    }

    private static Copier whole(WholeWriter writer) {
        return (row, column, table) -> {
            long value = row.getLong(column);
            if (row.wasNull()) {
                table.appendNull();
            } else {
                writer.write(value, table);
            }
        };
    }

    private static Copier text(TextWriter writer) {
        return (row, column, table) -> {
            String text = row.getString(column);
            if (text == null) {
                table.appendNull();
            } else {
                writer.write(text, table);
            }
        };
    }

    private static @Nullable BigDecimal decimal(@Nullable BigDecimal value, Type type) {
        if (value == null) {
            return null;
        }
        BigDecimal scaled =
                type.isQuotient() ? Quotients.fit(value) : value.setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.precision()) {
            throw new ArithmeticException("too many digits");
        }
        return scaled;
    }

    private static boolean truth(long value) {
        if (value != 0 && value != 1) {
            throw new ArithmeticException("neither 0 nor 1");
        }
        return value == 1;
    }

    private static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** DuckDB's infinities are the greatest number and its negative. */
    private static int days(LocalDate date) {
        return date.equals(LocalDate.MAX)
                ? Integer.MAX_VALUE
                : date.equals(LocalDate.MIN) ? -Integer.MAX_VALUE : Math.toIntExact(date.toEpochDay());
    }

    private static long micros(OffsetDateTime time) {
        if (time.equals(OffsetDateTime.MAX) || time.equals(OffsetDateTime.MIN)) {
            return time.equals(OffsetDateTime.MAX) ? Long.MAX_VALUE : -Long.MAX_VALUE;
        }
        return Math.addExact(Math.multiplyExact(time.toEpochSecond(), MICROS_PER_SECOND), time.getNano() / 1_000);
    }
}
