package io.braid.driver.connector.mysql;

import io.braid.driver.buffer.Page;
import io.braid.driver.spi.Referee;
import io.braid.driver.support.Digests;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.sql.Sql;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * SHA-256 over all of a part's values, as the server sends them. Each ends in a comma, and any but a number or a time starts with its length, so
 * no two results have the same text. Where the two sides write a value differently, that costs only a second read.
 */
final class PartChecksums implements Referee.Checksums {
    private static final Pattern BYTES = Pattern.compile(".*(binary|blob|bit|geom|point|string|polygon|vector).*");

    private final List<DescribedColumn> columns;
    private final String charset;
    private final MySqlProtocol protocol;

    /** {@code charset} is that in which texts are sent, or empty if each is sent in its own. */
    PartChecksums(List<DescribedColumn> columns, String charset, MySqlProtocol protocol) {
        this.columns = columns;
        this.charset = charset;
        this.protocol = protocol;
    }

    /** A row too long for a packet would be left out, and a text too long for the session cut short. The count shows both. */
    @Override
    public Sql query(List<Sql> parts) {
        String names = list(columns.size(), i -> "c" + i);
        String checksum = "CONCAT(COUNT(*), ' ', SHA2(IFNULL(GROUP_CONCAT(CONCAT_WS(_binary'', "
                + list(columns.size(), this::cell) + ") SEPARATOR ''), ''), 256))";
        List<Sql> named = IntStream.range(0, parts.size())
                .mapToObj(i -> Sql.format("braid_part_" + i + " (" + names + ") AS (%s)", parts.get(i)))
                .toList();
        return Sql.format(
                "WITH %s SELECT " + list(parts.size(), i -> "(SELECT " + checksum + " FROM braid_part_" + i + ")"),
                Sql.join(", ", named));
    }

    @Override
    public String of(List<Page> pages) {
        MessageDigest digest = Digests.sha256();
        Text text = new Text();
        long rows = 0;
        for (Page page : pages) {
            text.reset(page.data().length + (long) page.rows() * columns.size() * Text.MOST_ADDED_BYTES);
            for (int row = 0; row < page.rows(); row++, rows++) {
                protocol.forEachCell(page.data(), page.rowStart(row), columns.size(), text);
            }
            digest.update(text.bytes, 0, text.size);
        }
        return rows + " " + HexFormat.of().formatHex(digest.digest());
    }

    private String cell(int column) {
        String name = "c" + column;
        String value = charset.isEmpty()
                        || BYTES.matcher(columns.get(column).typeName()).matches()
                ? name
                : "CONVERT(" + name + " USING " + charset + ")";
        // Texts of two character sets would be converted to one, or refused.
        return (hasNoComma(columns.get(column)) ? name : "LENGTH(" + value + "), ':', CAST(" + value + " AS BINARY)")
                + ", ','";
    }

    private static boolean hasNoComma(DescribedColumn column) {
        return column.type().isNumber() || column.type().isTime();
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }

    /** What the server's side of the checksum is computed over. */
    private final class Text implements MySqlProtocol.CellVisitor {
        static final int MOST_ADDED_BYTES = 12;

        private final boolean[] hasLength = new boolean[columns.size()];
        private byte[] bytes = new byte[0];
        private int size;

        Text() {
            for (int i = 0; i < hasLength.length; i++) {
                hasLength[i] = !hasNoComma(columns.get(i));
            }
        }

        void reset(long room) {
            bytes = bytes.length < room ? new byte[Math.toIntExact(room)] : bytes;
            size = 0;
        }

        @Override
        public void visit(int column, byte[] data, int offset, int length) {
            if (hasLength[column]) {
                if (length >= 0) {
                    addDigits(length);
                }
                bytes[size++] = ':';
            }
            if (length > 0) {
                System.arraycopy(data, offset, bytes, size, length);
                size += length;
            }
            bytes[size++] = ',';
        }

        private void addDigits(int number) {
            if (number >= 10) {
                addDigits(number / 10);
            }
            bytes[size++] = (byte) ('0' + number % 10);
        }
    }
}
