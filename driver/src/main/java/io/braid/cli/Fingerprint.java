package io.braid.cli;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Sums up a result in constant memory.
 *
 * @param rowSet ignores the rows' order, but not how often each comes
 * @param roundedRowSet the same, with floats cut to the digits that the order of a sum cannot change
 */
record Fingerprint(String columns, long rows, long rowSet, long roundedRowSet, long order, double seconds) {
    private static final int NULL = -1;

    static Fingerprint of(Job job, ResultSet result) throws SQLException {
        Cells cells = new Cells(result);
        StringJoiner columns = new StringJoiner(", ");
        boolean[] floats = new boolean[cells.labels().size()];
        for (int i = 0; i < floats.length; i++) {
            columns.add(cells.labels().get(i) + " " + result.getMetaData().getColumnTypeName(i + 1));
            floats[i] = cells.isFloat(i);
        }
        long rowSet = 0;
        long roundedRowSet = 0;
        long order = 0;
        while (job.next(result)) {
            @Nullable String[] row = cells.row();
            long exact = 0;
            long rounded = 0;
            for (int i = 0; i < row.length; i++) {
                String cell = row[i];
                long hash = cell == null ? NULL : hash(cell);
                exact = mix(exact, hash);
                rounded = mix(
                        rounded, floats[i] && cell != null ? Float.hashCode((float) result.getDouble(i + 1)) : hash);
            }
            rowSet += exact;
            roundedRowSet += rounded;
            order = mix(order, rounded);
        }
        return new Fingerprint(columns.toString(), job.rows(), rowSet, roundedRowSet, order, job.seconds());
    }

    Fingerprint within(double lapSeconds) {
        return new Fingerprint(columns, rows, rowSet, roundedRowSet, order, Math.min(seconds, lapSeconds));
    }

    private static long hash(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001B3L + 1;
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        long mixed = (hash + value + 1) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 32);
    }
}
