package io.braid.cli;

import io.braid.driver.files.TextTable;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a result's cells as text. */
final class Cells {
    private static final Set<Integer> BINARY = Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);
    private static final Set<Integer> FLOATS = Set.of(Types.REAL, Types.FLOAT, Types.DOUBLE);
    private static final Set<Integer> EXACT =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL);

    private final ResultSet result;
    private final List<String> labels = new ArrayList<>();
    private final int[] types;
    private final boolean[] binary;
    // Only pgjdbc's, which prints t and f. MySQL's booleans are numbers, and may hold any.
    private final boolean[] truth;
    private final boolean[] json;

    Cells(ResultSet result) throws SQLException {
        ResultSetMetaData metaData = result.getMetaData();
        this.result = result;
        this.types = new int[metaData.getColumnCount()];
        this.binary = new boolean[types.length];
        this.truth = new boolean[types.length];
        this.json = new boolean[types.length];
        for (int i = 0; i < types.length; i++) {
            labels.add(metaData.getColumnLabel(i + 1));
            types[i] = metaData.getColumnType(i + 1);
            binary[i] = BINARY.contains(types[i]);
            truth[i] = "bool".equals(metaData.getColumnTypeName(i + 1));
            json[i] = String.valueOf(metaData.getColumnTypeName(i + 1)).matches("(?i)jsonb?");
        }
    }

    List<String> labels() {
        return labels;
    }

    /** A label that has come before gets a number. */
    List<String> distinctLabels() {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return labels.stream().map(label -> TextTable.unique(label, taken)).toList();
    }

    boolean isTruth(int column) {
        return truth[column];
    }

    boolean isJson(int column) {
        return json[column];
    }

    boolean isTime(int column) {
        return types[column] == Types.DATE || types[column] == Types.TIMESTAMP;
    }

    boolean isFloat(int column) {
        return FLOATS.contains(types[column]);
    }

    boolean isNumber(int column) {
        return isFloat(column) || EXACT.contains(types[column]);
    }

    /** Bytes come as hexadecimal digits, as some drivers would lose those that are no characters. */
    @Nullable
    String[] row() throws SQLException {
        @Nullable String[] row = new String[types.length];
        for (int i = 0; i < row.length; i++) {
            if (binary[i]) {
                byte[] bytes = result.getBytes(i + 1);
                row[i] = bytes == null ? null : "\\x" + HexFormat.of().formatHex(bytes);
            } else if (truth[i]) {
                row[i] = Objects.toString(result.getObject(i + 1), null);
            } else {
                row[i] = result.getString(i + 1);
            }
        }
        return row;
    }
}
