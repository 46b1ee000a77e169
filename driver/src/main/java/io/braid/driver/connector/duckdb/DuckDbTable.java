package io.braid.driver.connector.duckdb;

import io.braid.driver.cache.LocalTable;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Type;
import java.io.Reader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;

/** A DuckDB database that has one compressed table. Each query has a connection of its own to it. */
record DuckDbTable(DuckDb duck, List<Type> types, long rows, long memoryBytes, long diskBytes) implements LocalTable {
    // A sum of such numbers still fits.
    private static final int MOST_DIGITS = 28;

    static DuckDbTable load(
            DuckDb duck, String name, List<String> columns, List<Type> given, Rows rows, ValueReader values)
            throws SQLException {
        DuckDbLoader loader = new DuckDbLoader(rows);
        StringJoiner items = new StringJoiner(", ");
        for (int i = 0; i < given.size(); i++) {
            Type type = given.get(i);
            String column = columns.get(i);
            String value = loader.add(
                    ColumnTransfer.of(type, values), cause -> Errors.lossy(name + "." + column, type, cause));
            items.add("CAST(" + value + " AS " + FileTable.typeName(type) + ") AS c" + i);
        }
        duck.execute("ATTACH ':memory:' AS kept (COMPRESS)");
        try {
            duck.execute("CREATE TABLE kept.copy AS SELECT " + items + " FROM " + loader.register(duck.connection()));
        } catch (SQLException e) {
            throw loader.causeOf(e);
        } finally {
            loader.forgetRows();
        }
        List<Type> types = new ArrayList<>(given);
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i).equals(UNSIZED)) {
                types.set(i, size(duck, "c" + i));
            }
        }
        duck.execute("CHECKPOINT kept; CREATE VIEW " + DuckDbText.name(name)
                + columns.stream().map(DuckDbText::name).collect(Collectors.joining(", ", " (", ")"))
                + " AS FROM kept.copy");
        DuckDb.Footprint held = duck.settle();
        return new DuckDbTable(duck, types, duck.number("SELECT count(*) FROM kept.copy"), held.memory(), held.disk());
    }

    @Override
    public long query(String sql, CancellationScope scope, Reader reader) throws SQLException {
        try (Connection connection = ((DuckDBConnection) duck.connection()).duplicate();
                Statement statement = connection.createStatement()) {
            return scope.run(statement, () -> reader.read(execute(statement, sql)));
        }
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }

    private static ResultSet execute(Statement statement, String sql) throws SQLException {
        try {
            return statement.executeQuery(sql);
        } catch (SQLException e) {
            throw DuckDbErrors.translate(e);
        }
    }

    /** Makes numbers of a column's texts, if each would be printed as it is. */
    private static Type size(DuckDb duck, String column) throws SQLException {
        List<String> sizes = duck.texts("""
                SELECT unnest([max(whole), max(scale)]) FROM (
                  SELECT length(split_part(ltrim(%1$s, '-'), '.', 1)) AS whole, length(split_part(%1$s, '.', 2)) AS scale, regexp_full_match(%1$s, '%2$s') AS plain
                  FROM kept.copy)
                HAVING bool_and(plain) AND min(scale) = max(scale) AND max(whole) + max(scale) <= %3$s""".formatted(column, ParquetWriter.PLAIN_NUMBER, MOST_DIGITS));
        if (sizes.isEmpty()) {
            return UNSIZED;
        }
        int scale = Integer.parseInt(sizes.get(1));
        Type type = Type.numeric(Integer.parseInt(sizes.get(0)) + scale, scale);
        duck.execute("ALTER TABLE kept.copy ALTER " + column + " TYPE " + FileTable.typeName(type));
        return type;
    }
}
