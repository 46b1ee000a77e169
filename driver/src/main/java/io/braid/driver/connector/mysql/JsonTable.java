package io.braid.driver.connector.mysql;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows as JSON arrays under {@code JSON_TABLE}, in pieces that each fit a packet. */
final class JsonTable implements Stage.Load {
    /** It has the server store a subquery's rows once, and index them as the statement needs. */
    static final String NO_LIMIT = " LIMIT 18446744073709551615";

    private static final int LONGEST_PIECE = 2 << 20;
    // What a statement may have besides its one piece.
    private static final int ROOM = 8 << 10;
    private static final int LONGEST_KEY = 240;
    private static final int FEWEST_ROWS_FOR_KEYS = 200;
    private static final Pattern SIZED_BINARY = Pattern.compile("(?:var)?binary\\((\\d+)\\)");
    private static final Set<String> CAST_TYPES = Set.of("JSON", "UUID", "INET4", "INET6");
    // MariaDB's JSON is a text that some function has given as a document. The first keeps its spelling, but takes no
    // scalar.
    private static final String AS_DOCUMENT = "COALESCE(JSON_QUERY({0}, '$'), JSON_EXTRACT({0}, '$'))";

    private final ShippedTable table;
    private final Sink sink;
    private final long packet;
    private final int[] longest;
    private final StringBuilder piece = new StringBuilder();
    private long rows;
    private long held;

    /** Where the pieces go. */
    interface Sink {
        /** Returns whether the piece stays in memory. */
        boolean add(String json, boolean isOnlyPiece) throws SQLException;

        /** {@code columns} are the table's, with any text on which it is joined no longer than it need be. */
        Sql finish(List<Host.ShippedColumn> columns) throws SQLException;
    }

    JsonTable(ShippedTable table, Sink sink, long packet) {
        this.table = table;
        this.sink = sink;
        this.packet = packet;
        this.longest = new int[table.columns().size()];
    }

    /** A query for the rows of one piece. */
    static Sql select(List<Host.ShippedColumn> columns, Sql json) {
        return select(new StringJoiner(", "), new StringJoiner(", "), columns, json, AS_DOCUMENT);
    }

    /** The same, with a first column that numbers them from after {@code before}. */
    static Sql numbered(long before, List<Host.ShippedColumn> columns, Sql json) {
        return select(
                new StringJoiner(", ").add(before + " + place"),
                new StringJoiner(", ").add("place FOR ORDINALITY"),
                columns,
                json,
                "{0}");
    }

    private static Sql select(
            StringJoiner items, StringJoiner paths, List<Host.ShippedColumn> columns, Sql json, String document) {
        for (int i = 0; i < columns.size(); i++) {
            Host.ShippedColumn column = columns.get(i);
            Matcher binary = SIZED_BINARY.matcher(column.declaration());
            boolean isCast = CAST_TYPES.contains(column.declaration());
            String type;
            if (binary.matches()) {
                type = "VARCHAR(" + 2 * Integer.parseInt(binary.group(1)) + ") CHARACTER SET ascii";
            } else {
                type = column.type().is(Type.Kind.BINARY) || isCast
                        ? "LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
                        : declaration(column);
            }
            // MariaDB takes half the length of a LONGTEXT for nothing, unless CONCAT has capped it.
            String value;
            if (column.type().is(Type.Kind.BINARY)) {
                value = "UNHEX(CONCAT({0}))";
            } else if (isCast) {
                value = column.collation() != null ? document : "CAST({0} AS " + column.declaration() + ")";
            } else {
                value = column.type().is(Type.Kind.TIMESTAMPTZ) ? SessionZone.LOCAL : "{0}";
            }
            items.add(value.replace("{0}", "c" + i) + " AS " + MySqlDialect.quoted(column.name()));
            paths.add("c" + i + " " + type + " PATH '$[" + i + "]' ERROR ON ERROR");
        }
        // MariaDB reads an escape in the character set of the text, which would be the connection's.
        return Sql.format(
                "SELECT %s FROM JSON_TABLE(CONVERT(%s USING utf8mb4), '$[*]' COLUMNS (%s)) AS shipped",
                Sql.of(items.toString()), json, Sql.of(paths.toString()));
    }

    static Sql subquery(List<Host.ShippedColumn> columns, List<Sql> pieces) {
        return Sql.format(
                "(%s" + NO_LIMIT + ")",
                Sql.join(
                        " UNION ALL ",
                        pieces.stream().map(json -> select(columns, json)).toList()));
    }

    static String declaration(Host.ShippedColumn column) {
        String collation = column.collation();
        // MySQL warns of a display width, but not of this word for it.
        return (column.declaration().equalsIgnoreCase("tinyint(1)") ? "BOOLEAN" : column.declaration())
                + (collation == null || column.declaration().equals("JSON")
                        ? ""
                        : " CHARACTER SET " + CharacterSets.of(collation) + " COLLATE " + collation);
    }

    @Override
    public void add(@Nullable String[] row) throws SQLException {
        int before = piece.length();
        ShippedTexts.appendJson(piece.append(before == 0 ? '[' : ','), row);
        for (int column : table.joinedColumns()) {
            String value = row[column];
            longest[column] = Math.max(longest[column], value == null ? 0 : value.length());
        }
        rows++;
        // The driver may double every quote and backslash.
        if (piece.length() > Math.min(LONGEST_PIECE, packet / 2 - ROOM) && before > 0) {
            String last = piece.substring(before + 1);
            piece.setLength(before);
            send(false);
            piece.append('[').append(last);
        }
    }

    @Override
    public long heldCharacters() {
        return held;
    }

    @Override
    public Sql finish(Sql guard) throws SQLException {
        send(held == 0);
        List<Host.ShippedColumn> columns = new ArrayList<>(table.columns());
        for (int i : rows < FEWEST_ROWS_FOR_KEYS ? Set.<Integer>of() : table.joinedColumns()) {
            Host.ShippedColumn column = columns.get(i);
            // The server makes no index on a long text.
            if (column.collation() != null
                    && longest[i] <= LONGEST_KEY
                    && !(column.type().precision() > 0 && column.type().precision() <= LONGEST_KEY)
                    && !column.declaration().matches("CHAR.*|JSON")) {
                columns.set(
                        i,
                        new Host.ShippedColumn(
                                column.name(),
                                column.type(),
                                "VARCHAR(" + LONGEST_KEY + ")",
                                column.collation(),
                                column.reader(),
                                column.conversion(),
                                column.lack()));
            }
        }
        return sink.finish(columns);
    }

    private void send(boolean isOnlyPiece) throws SQLException {
        String json = piece.isEmpty() ? "[]" : piece.append(']').toString();
        piece.setLength(0);
        if (2L * json.length() > packet - ROOM
                && json.length()
                                + json.chars()
                                        .filter(c -> c == '"' || c == '\'' || c == '\\')
                                        .count()
                        > packet - ROOM) {
            throw new SQLNonTransientException(
                    "A row of " + table.name()
                            + " is too large to send to the connection's own server. Raise its max_allowed_packet, or select fewer columns.",
                    SqlState.PROGRAM_LIMIT_EXCEEDED.code());
        }
        held += sink.add(json, isOnlyPiece) ? json.length() : 0;
    }
}
