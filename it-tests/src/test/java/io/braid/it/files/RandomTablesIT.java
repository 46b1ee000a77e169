package io.braid.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random tables, saved in random dialects, come back as they were or give an error that names the file. {@code -Dtables=N} tries more. */
class RandomTablesIT {
    private static final List<String> WORDS = List.of(
            "Ada",
            "Zoë",
            "a, b",
            "x;y",
            "p|q",
            "say \"hi\"",
            "two\nlines",
            "tab\there",
            " padded ",
            "it's",
            "#1",
            "\\",
            "=1+1",
            "end\r");

    @TempDir
    private Path folder;

    /** A value as it is written, and as it must be read. */
    private record Cell(String written, String meant) {
        static final Cell NULL = new Cell("", "\\N");
    }

    @Test
    void comeBackAsTheyWere() throws Exception {
        int tables = Integer.getInteger("tables", 300);
        Tally tally = new Tally("Random tables");
        try (FileCatalog files = new FileCatalog(folder, Target.POSTGRES);
                Connection braid = files.connect()) {
            for (int seed = 0; seed < tables; seed++) {
                Random random = new Random(seed * 7_919L + 1);
                List<List<Cell>> rows = table(random);
                String text = text(rows, random);
                String name = "t" + seed + pick(random, ".csv", ".csv", ".csv.gz");
                byte[] bytes = random.nextInt(4) > 0
                        ? text.getBytes(StandardCharsets.UTF_8)
                        : ("\uFEFF" + text).getBytes(Charset.forName(pick(random, "UTF-8", "UTF-16LE")));
                Path file = files.write(name, name.endsWith(".gz") ? FormatsIT.packed(bytes) : bytes);
                // A row of nothing but NULLs is an empty line.
                List<String> expected = rows.stream()
                        .skip(1)
                        .filter(row -> !row.stream().allMatch(Cell.NULL::equals))
                        .map(row -> row.stream().map(Cell::meant).collect(Collectors.joining("|")))
                        .toList();
                try {
                    List<String> read = Sql.rows(braid, "SELECT * FROM files.main.t" + seed);
                    if (read.equals(expected)) {
                        tally.count("read");
                    } else {
                        tally.fault(text, read + ", not " + expected);
                    }
                } catch (SQLException e) {
                    if (e.getMessage().matches("(?s)Cannot read " + name + ", line \\d+: .*braid.catalog.*")) {
                        tally.count("refused");
                    } else {
                        tally.fault(text, e.toString());
                    }
                }
                Files.delete(file);
            }
        }
        tally.conclude("read");
        assertThat(tally.get("read")).isGreaterThan(tables * 4 / 5);
    }

    private static List<List<Cell>> table(Random random) {
        boolean isGerman = random.nextBoolean();
        String date = pick(
                random,
                "yyyy-MM-dd",
                isGerman ? "dd.MM.yyyy" : "M/d/yyyy",
                isGerman ? "dd/MM/yyyy" : "MM-dd-yyyy",
                "d-MMM-yy");
        List<Supplier<Cell>> columns = IntStream.range(0, 1 + random.nextInt(5))
                .mapToObj(unused -> column(random, isGerman, date))
                .toList();
        List<List<Cell>> rows = new ArrayList<>(List.of(IntStream.range(0, columns.size())
                .mapToObj(i -> new Cell("name " + (char) ('a' + i), ""))
                .toList()));
        for (int count = random.nextInt(12); count > 0; count--) {
            rows.add(columns.stream()
                    .map(column -> random.nextInt(8) == 0 ? Cell.NULL : column.get())
                    .toList());
        }
        return rows;
    }

    private static Supplier<Cell> column(Random random, boolean isGerman, String date) {
        DecimalFormat number = new DecimalFormat(
                pick(random, "0.00", "#,##0.00", "#,##0.00;(#,##0.00)", isGerman ? "#,##0.00 €" : "$#,##0.00", "0"),
                DecimalFormatSymbols.getInstance(isGerman ? Locale.GERMANY : Locale.US));
        String clock = pick(random, " HH:mm:ss", " h:mm:ss a");
        Function<String, Cell> time = pattern -> {
            LocalDateTime value = LocalDateTime.of(1990, 1, 1, 0, 0).plusSeconds(random.nextInt(1_500_000_000));
            return new Cell(
                    DateTimeFormatter.ofPattern(date + pattern, Locale.US).format(value),
                    DateTimeFormatter.ofPattern(pattern.isEmpty() ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss", Locale.US)
                            .format(value));
        };
        return switch (random.nextInt(6)) {
            case 0, 1 ->
                () -> {
                    BigDecimal value = BigDecimal.valueOf(
                            random.nextInt(pick(random, 100, 900_000_000)) - 50, number.getMaximumFractionDigits());
                    return new Cell(number.format(value), value.toPlainString());
                };
            case 2 -> () -> time.apply("");
            case 3 -> () -> time.apply(clock);
            default ->
                () -> {
                    String word = WORDS.get(random.nextInt(WORDS.size()));
                    return new Cell(word, word);
                };
        };
    }

    private static String text(List<List<Cell>> rows, Random random) {
        int width = rows.get(0).size();
        String delimiter = width == 1 ? "," : pick(random, ",", ",", ";", "\t", "|");
        String end = pick(random, "\n", "\n", "\r\n", "\r");
        boolean quotesAll = random.nextInt(4) == 0;
        String padding = pick(random, "", delimiter.repeat(width - 1));
        List<String> lines = new ArrayList<>();
        for (List<Cell> row : rows) {
            lines.add(row.stream()
                    .map(Cell::written)
                    .map(cell -> (quotesAll && !cell.isEmpty())
                                    || cell.contains(delimiter)
                                    || cell.matches("(?s).*[\"\r\n].*")
                            ? '"' + cell.replace("\"", "\"\"") + '"'
                            : cell)
                    .collect(Collectors.joining(delimiter)));
            if (random.nextInt(15) == 0) {
                lines.add(padding);
            }
        }
        // Above one column, or with no rows below, a title is a header like any other.
        if (width > 1 && rows.size() > 3 && random.nextInt(3) == 0) {
            lines.addAll(
                    0,
                    random.nextBoolean()
                            ? List.of("Export of May" + padding)
                            : List.of("Export of May" + padding, padding));
        }
        return String.join(end, lines) + pick(random, "", end, end + end);
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
