package io.braid.driver.connector.duckdb;

import io.braid.driver.buffer.ScratchDirectory;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.dialect.duckdb.DuckDbRenderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;

/** Writes rows to a Parquet file, in their order, through a DuckDB database that can reach no other file. */
final class ParquetWriter {
    static final String PLAIN_NUMBER = "-?\\d+(\\.\\d+)?";

    private ParquetWriter() {}

    static void write(Rows rows, List<String> names, List<Type> types, ValueReader values, Path file)
            throws SQLException {
        DuckDbLoader loader = new DuckDbLoader(rows);
        List<String> columns = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            Type type = types.get(i);
            String name = names.get(i);
            columns.add(loader.add(
                    ColumnTransfer.of(isUnsized(type) ? Type.TEXT : type, values),
                    cause -> new SQLDataException(
                            "A value of " + name + " does not fit a Parquet column of type " + type
                                    + ". Cast the column to a text or a number in the query.",
                            SqlState.OUT_OF_RANGE.code(),
                            cause)));
        }
        String target = DuckDbText.string(file.toAbsolutePath().toString());
        try (ScratchDirectory spill = DuckDb.scratch();
                Connection connection = connect(spill);
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "SET TimeZone = 'UTC'; SET allowed_paths = [" + target + "]; SET enable_external_access = false");
            String source = loader.register(connection);
            if (types.stream().anyMatch(ParquetWriter::isUnsized)) {
                statement.execute("CREATE TABLE staged AS FROM " + source);
                source = "staged";
            }
            StringJoiner items = new StringJoiner(", ");
            for (int i = 0; i < types.size(); i++) {
                Type type = types.get(i);
                String stored;
                if (isUnsized(type)) {
                    stored = fitting(columns.get(i), statement);
                } else {
                    stored = type.is(Type.Kind.UUID)
                            ? "UUID"
                            : new DuckDbRenderer().mapping(type).name();
                }
                items.add("CAST(" + columns.get(i) + " AS " + stored + ") AS "
                        + DuckDbText.name(names.get(i).isEmpty() ? "column" + (i + 1) : names.get(i)));
            }
            statement.execute("COPY (SELECT " + items + " FROM " + source + ") TO " + target
                    + " (FORMAT parquet, USE_TMP_FILE false)");
        } catch (SQLException e) {
            throw loader.causeOf(e);
        } catch (IOException e) {
            throw new SQLException("Cannot remove the temporary files: " + e, SqlState.IO_ERROR.code(), e);
        }
    }

    private static Connection connect(ScratchDirectory spill) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("memory_limit", "1GB");
        settings.setProperty("temp_directory", spill.path().resolve("spill").toString());
        return DuckDbNative.connect(settings);
    }

    private static boolean isUnsized(Type type) {
        return type.is(Type.Kind.NUMERIC) && type.precision() == 0;
    }

    /** The decimal type that holds all of a staged column. It stays a text if there is none, as for NaN. */
    private static String fitting(String column, Statement statement) throws SQLException {
        try (ResultSet sizes = statement.executeQuery(
                "SELECT max(length(split_part(ltrim(%1$s, '-'), '.', 1))), max(length(split_part(%1$s, '.', 2))), count_if(NOT regexp_full_match(%1$s, '%2$s')) FROM staged"
                        .formatted(column, PLAIN_NUMBER))) {
            sizes.next();
            return sizes.getLong(3) > 0 || sizes.getInt(1) + sizes.getInt(2) > Type.MAX_DIGITS
                    ? "VARCHAR"
                    : "DECIMAL(" + Type.MAX_DIGITS + ", " + sizes.getInt(2) + ")";
        }
    }
}
