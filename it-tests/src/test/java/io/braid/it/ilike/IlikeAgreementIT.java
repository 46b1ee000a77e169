package io.braid.it.ilike;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The residual filter and the translation both give the answers of PostgreSQL's own {@code ILIKE}. */
class IlikeAgreementIT {
    private static final String LATIN = "aAeEéÉßsS %%__\\\\!|'\"?.*[\n";
    // With the Kelvin sign, dotted and dotless i, final sigma, a letter that grows when folded, and two astral pairs.
    private static final String UNICODE = LATIN + "kKKiIİıσςΣẞȺⱥ𐐀𐐨😀😁";
    private static final List<String> ESCAPES = List.of("\\", "!", "|", "");
    // MySQL's newest collation is older than the case of these letters.
    private static final Pattern SINCE_UNICODE_9 = Pattern.compile(
            "[\\p{InGeorgian_Extended}\\x{2C2F}\\x{2C5F}\\x{A7B8}-\\x{A7F6}\\x{10570}-\\x{105BF}\\p{InMedefaidrin}]");
    private static final int WORDS = 50;

    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({
        "MYSQL,   utf8mb4_general_ci, ''",
        "MYSQL,   utf8mb4_bin,        NO_BACKSLASH_ESCAPES",
        "MYSQL,   latin1_swedish_ci,  ANSI",
        "MARIADB, utf8mb4_turkish_ci, ''",
        "MARIADB, utf8mb4_unicode_ci, NO_BACKSLASH_ESCAPES",
        "MARIADB, utf16_general_ci,   HIGH_NOT_PRECEDENCE"
    })
    void onRandomPatterns(Target target, String collation, String sqlMode) throws SQLException {
        int[] alphabet =
                (collation.startsWith("latin1") ? LATIN : UNICODE).codePoints().toArray();
        List<String> words = Stream.generate(() -> word(alphabet)).limit(WORDS).toList();
        List<List<String>> rows = words.stream()
                .map(word -> List.of(word, patternLike(word, "\\")))
                .toList();
        try (Database postgres = words(Target.POSTGRES, "", rows);
                Database mysql = words(target, "COLLATE " + collation, rows)) {
            Connection oracle = postgres.stock();
            Connection braid = mysql.braid("sessionVariables", "sql_mode='" + sqlMode + "'");
            boolean backslashEscapes = !sqlMode.equals("NO_BACKSLASH_ESCAPES");
            int matches = assertAgree(oracle, braid, "word ILIKE pattern", "word ILIKE pattern");
            for (String word : words) {
                String escape = ESCAPES.get(random.nextInt(ESCAPES.size()));
                String pattern = patternLike(word, escape);
                String operator = random.nextInt(4) == 0 ? "word NOT ILIKE " : "word ILIKE ";
                String expected = operator + literal(pattern, false) + " ESCAPE " + literal(escape, false);
                String clause = escape.equals("\\") && random.nextBoolean()
                        ? ""
                        : " ESCAPE " + literal(escape, backslashEscapes);

                matches += assertAgree(oracle, braid, expected, operator + literal(pattern, backslashEscapes) + clause);
                matches += assertAgree(oracle, braid, expected, operator + "?" + clause, pattern);
            }
            assertThat(matches).isGreaterThan(WORDS);
        }
    }

    @Test
    void onEveryLetterThatHasACase() throws SQLException {
        try (Database catalog = Target.POSTGRES.database()) {
            List<List<String>> rows = new ArrayList<>();
            for (String letters : Sql.rows(catalog.stock(), """
                    SELECT c, lower(c), upper(c) FROM generate_series(1, 131071) code,
                      chr(CASE WHEN code NOT BETWEEN 55296 AND 57343 THEN code END) c
                    WHERE lower(c) <> upper(c)""")) {
                String[] forms = letters.split("\\|", -1);
                rows.add(List.of(forms[0], forms[0].equals(forms[1]) ? forms[2] : forms[1]));
            }
            if (Target.hasOracleMysql()) {
                rows.removeIf(pair -> SINCE_UNICODE_9.matcher(pair.toString()).find());
            }
            try (Database postgres = words(Target.POSTGRES, "", rows);
                    Database mysql = words(Target.MYSQL, "", rows)) {
                String condition = "word NOT ILIKE pattern";

                assertThat(rows).hasSizeGreaterThan(2_500);
                assertAgree(postgres.stock(), mysql.braid(), condition, condition);
            }
        }
    }

    /** Returns how many rows matched. */
    private static int assertAgree(
            Connection oracle, Connection braid, String inPostgres, String condition, Object... parameters)
            throws SQLException {
        String select = "SELECT id, word FROM words WHERE ";
        List<String> expected = Outcome.of(oracle, select + inPostgres).sortedRows();
        Outcome residual = Outcome.of(braid, select + condition, parameters);
        // Under OR nothing is filtered beforehand at the source.
        Outcome residualAlone = Outcome.of(braid, select + condition + " OR id < 0", parameters);
        Outcome translated = Outcome.of(braid, select + condition + " GROUP BY id, word", parameters);

        for (Outcome outcome : List.of(residual, residualAlone, translated)) {
            assertThat(outcome.rows())
                    .as("%s%n%s%n", inPostgres, outcome.plan())
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
        residual.assertRan("Filter: [");
        residualAlone.assertRan("Filter: [");
        translated.assertRan("Rewritten: ILIKE");
        return expected.size();
    }

    private String word(int[] alphabet) {
        return random.ints(random.nextInt(5), 0, alphabet.length)
                .mapToObj(i -> Character.toString(alphabet[i]))
                .collect(joining());
    }

    /** A pattern that the word is likely to match. It never ends in its escape, which PostgreSQL may or may not refuse. */
    private String patternLike(String word, String escape) {
        return word.codePoints().mapToObj(letter -> elementLike(letter, escape)).collect(joining());
    }

    private String elementLike(int letter, String escape) {
        String same = Character.toString(letter);
        if (same.equals(escape)) {
            return escape + same;
        }
        return switch (random.nextInt(7)) {
            case 0 -> "_";
            case 1 -> "%";
            case 2 -> "%" + escape + same;
            case 3 -> escape + same;
            case 4 -> Character.toString(Character.toUpperCase(letter));
            case 5 -> Character.toString(Character.toLowerCase(letter));
            default -> same;
        };
    }

    private static String literal(String text, boolean backslashEscapes) {
        return "'" + (backslashEscapes ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
    }

    private static Database words(Target target, String collation, List<List<String>> rows) throws SQLException {
        Database database = target.database(
                "CREATE TABLE words (id INT PRIMARY KEY, word VARCHAR(20) %1$s, pattern VARCHAR(20) %1$s)"
                        .formatted(collation),
                "INSERT INTO words VALUES (0, NULL, '%')");
        try (Connection connection = database.stock();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO words VALUES (?, ?, ?)")) {
            connection.setAutoCommit(false);
            for (int i = 0; i < rows.size(); i++) {
                insert.setInt(1, i + 1);
                insert.setString(2, rows.get(i).get(0));
                insert.setString(3, rows.get(i).get(1));
                insert.addBatch();
            }
            insert.executeBatch();
            connection.commit();
        }
        return database;
    }
}
