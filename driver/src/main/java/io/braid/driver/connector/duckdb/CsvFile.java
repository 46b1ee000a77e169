package io.braid.driver.connector.duckdb;

import io.braid.driver.spi.Probe;
import java.nio.file.Path;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file as a table. DuckDB finds its delimiter and reads it as text. Its own types would round long numbers and guess at dates, so
 * each column gets the {@link CsvType} that all its values have.
 */
record CsvFile(Path path, Statement statement) {
    private static final String QUOTES = ", quote = '\"', escape = '\"', comment = ''";
    private static final int HEAD_ROWS = 50;
    private static final int SAMPLE_ROWS = 1_000;

    FileTable read(Map<Path, String> files) throws SQLException {
        List<@Nullable String> dialect = rows("SELECT Delimiter, len(Columns) FROM sniff_csv(" + DuckDbText.file(path)
                        + QUOTES + ")")
                .get(0);
        String delimiter = String.valueOf(dialect.get(0));
        int width = Integer.parseInt(String.valueOf(dialect.get(1)));
        String records =
                "SELECT * FROM read_csv(%s%s, delim = %s, auto_detect = false, header = false, null_padding = true, parallel = false, columns = {%s}) WHERE trim(concat(%s)) <> ''"
                        .formatted(
                                DuckDbText.file(path),
                                QUOTES,
                                DuckDbText.string(delimiter),
                                list(width, i -> "c" + i + ": 'VARCHAR'"),
                                list(width, i -> "c" + i));
        List<List<@Nullable String>> head = rows(records + " LIMIT " + HEAD_ROWS);
        int header = header(head);
        String body = "(" + records + " OFFSET " + (header + 1) + ")";

        List<List<CsvType>> types = fitting(
                Collections.nCopies(width, List.of(CsvType.values())), "(FROM " + body + " LIMIT " + SAMPLE_ROWS + ")");
        types = fitting(types, body);
        List<String> items = new ArrayList<>();
        List<String> doubts = new ArrayList<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> labels = head.get(header).stream()
                .map(label -> label == null ? "" : label.strip())
                .toList();
        List<List<CsvType>> fits = types;
        List<@Nullable String> sizes = rows("SELECT count(*), "
                        + list(
                                width,
                                i -> "count(nullif(trim(c" + i + "), '')), " + CsvType.sizes(fits.get(i), "c" + i))
                        + " FROM " + body)
                .get(0);
        for (int i = 0; i < width; i++) {
            boolean isEmpty = "0".equals(sizes.get(1 + 3 * i));
            if (String.join("", labels.subList(i, width)).isEmpty()) {
                require(
                        isEmpty,
                        "a row has more fields than its header, " + String.join(delimiter, labels.subList(0, i))
                                + ". Put a value that has a " + delimiter + " in quotation marks.");
            } else {
                String name = unique(labels.get(i).isEmpty() ? "column" + (i + 1) : labels.get(i), names);
                String column = "c" + i;
                String doubt = isEmpty ? null : CsvType.doubt(types.get(i), delimiter);
                String value =
                        isEmpty ? column : CsvType.value(types.get(i), column, sizes.subList(2 + 3 * i, 4 + 3 * i));
                if (doubt != null) {
                    // Only a statement that reads this column fails.
                    String example =
                            String.valueOf(rows("SELECT arg_max(%s, length(%<s)) FROM %s".formatted(column, body))
                                    .get(0)
                                    .get(0));
                    doubts.add("Cannot read " + path.getFileName() + ": in the column " + name + ", "
                            + doubt.formatted(example));
                    value = "CASE WHEN %s IS NOT NULL THEN error(%s) END::VARCHAR"
                            .formatted(column, DuckDbText.string(doubts.get(doubts.size() - 1)));
                }
                items.add(value + " AS " + DuckDbText.name(name));
            }
        }
        return new FileTable(
                files,
                "SELECT " + String.join(", ", items) + " FROM " + body,
                Long.parseLong(String.valueOf(sizes.get(0))),
                doubts);
    }

    /** The first row that is no title. A title has only its first field. */
    private static int header(List<List<@Nullable String>> head) throws SQLException {
        require(!head.isEmpty(), "it is empty.");
        int header = IntStream.range(0, head.size())
                .filter(row -> head.get(row).stream().skip(1).anyMatch(cell -> cell != null && !cell.isBlank()))
                .findFirst()
                .orElse(0);
        require(
                head.get(0).size() > 1
                        || head.stream()
                                                .filter(row -> String.valueOf(row.get(0))
                                                        .matches("(?s).*[,;\t].*"))
                                                .count()
                                        * 2
                                <= head.size()
                        || !String.valueOf(head.get(0).get(0)).matches("(?s).*[,;\t].*"),
                "its rows do not all have the same number of fields.");
        return header;
    }

    /** For each column, those of its candidates that all its values have. */
    private List<List<CsvType>> fitting(List<List<CsvType>> candidates, String rows) throws SQLException {
        StringJoiner tests = new StringJoiner(", ", "SELECT ", " FROM " + rows).add("count(*)");
        for (int i = 0; i < candidates.size(); i++) {
            for (CsvType type : candidates.get(i)) {
                tests.add(type.fitsAll("c" + i));
            }
        }
        Iterator<@Nullable String> answers = rows(tests.toString()).get(0).listIterator(1);
        List<List<CsvType>> fitting = new ArrayList<>();
        for (List<CsvType> types : candidates) {
            fitting.add(types.stream()
                    .filter(type -> !"false".equals(answers.next()))
                    .toList());
        }
        return fitting;
    }

    /** By way of a table, as DuckDB's driver drops the message of an early error in a result that it streams. */
    private List<List<@Nullable String>> rows(String query) throws SQLException {
        statement.execute("CREATE OR REPLACE TEMPORARY TABLE \"/answer\" AS " + query);
        return Probe.text(statement.executeQuery("FROM \"/answer\""));
    }

    private static String unique(String label, Set<String> taken) {
        String name = label;
        for (int n = 2; !taken.add(name); n++) {
            name = label + "_" + n;
        }
        return name;
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }

    private static void require(boolean condition, String otherwise) throws SQLException {
        if (!condition) {
            throw new SQLDataException(otherwise);
        }
    }
}
