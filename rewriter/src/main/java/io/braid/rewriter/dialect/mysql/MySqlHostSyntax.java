package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Reading;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What Braid writes into a statement that MySQL or MariaDB finishes. */
public record MySqlHostSyntax(boolean isMariaDb) implements HostSyntax {
    private static final Set<String> TEXT_OF_TEXTS =
            Set.of(("bin concat concat_ws group_concat hex json_array json_arrayagg json_extract json_object "
                            + "json_objectagg json_quote json_unquote json_value lcase lower ltrim md5 quote regexp_replace regexp_substr replace reverse rtrim "
                            + "sha1 soundex to_base64 trim ucase upper")
                    .split(" "));
    private static final Set<String> NUMBER_OF_TEXTS =
            Set.of(("ascii bit_length char_length character_length crc32 field find_in_set inet_aton instr "
                            + "is_ipv4 is_ipv6 length locate octet_length ord position regexp_instr regexp_like strcmp")
                    .split(" "));
    private static final Set<String> NUMBER_OF_NUMBERS =
            Set.of(("abs avg bit_and bit_count bit_or bit_xor ceil ceiling exp floor ln log mod pow power "
                            + "round sign sqrt std stddev stddev_pop stddev_samp sum truncate var_pop var_samp variance")
                    .split(" "));
    // These give texts. Each argument is a text or a number, and the last letter stands for any more.
    private static final Map<String, String> MIXED_ARGUMENTS = Map.ofEntries(
            Map.entry("elt", "nt"),
            Map.entry("export_set", "nt"),
            Map.entry("make_set", "nt"),
            Map.entry("left", "tn"),
            Map.entry("right", "tn"),
            Map.entry("mid", "tn"),
            Map.entry("substr", "tn"),
            Map.entry("substring", "tn"),
            Map.entry("repeat", "tn"),
            Map.entry("sha2", "tn"),
            Map.entry("lpad", "tnt"),
            Map.entry("rpad", "tnt"),
            Map.entry("substring_index", "ttn"),
            Map.entry("insert", "tnnt"),
            Map.entry("conv", "tn"));
    private static final int LONGEST_LABEL = 255;

    /** An item is named by its own text, in which only characters of three bytes or fewer can stand. */
    @Override
    public String label(SelectItem item) {
        Name column = item.value().columnName();
        String text =
                column != null ? column.last().value() : item.span().text().replaceAll("[^\\x{1}-\\x{FFFF}]", "?");
        return text.substring(0, Math.min(text.length(), LONGEST_LABEL));
    }

    @Override
    public Set<String> systemColumns() {
        return Set.of("_rowid", "row_start", "row_end");
    }

    @Override
    public Sql asText(Sql value) {
        return Sql.format("CONVERT(%s USING utf8mb4)", value);
    }

    @Override
    public Sql hasTextAmong(Sql value, List<String> texts) {
        return Sql.format(
                "CAST(%s AS BINARY) IN (%s)",
                asText(value),
                Sql.of(texts.stream()
                        .map(text -> "X'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'")
                        .collect(Collectors.joining(", "))));
    }

    /** The empty text that stands for an invalid label has place 0, as {@code FIELD} gives it. */
    @Override
    public List<String> position(String value, List<String> labels, boolean areMembers) {
        String bytes = "CAST(CONVERT(" + value + " USING utf8mb4) AS BINARY)";
        String number = areMembers
                ? IntStream.range(0, labels.size())
                        .mapToObj(i ->
                                "(FIND_IN_SET(" + MySqlDialect.string(labels.get(i)) + ", " + bytes + ") > 0) << " + i)
                        .collect(Collectors.joining(" | "))
                : labels.stream()
                        .map(MySqlDialect::string)
                        .collect(Collectors.joining(", ", "FIELD(" + bytes + ", ", ")"));
        return List.of("IF(", " IS NULL, NULL, " + number + ")");
    }

    @Override
    public List<String> asNumber(List<String> position) {
        return isMariaDb
                ? List.of("CAST(" + position.get(0), position.get(1) + " AS SIGNED)")
                : List.of("(" + position.get(0), position.get(1) + " + 0e0)");
    }

    @Override
    public Reading argument(String function, int index) {
        String readings = MIXED_ARGUMENTS.get(function);
        if (readings != null) {
            return readings.charAt(Math.min(index, readings.length() - 1)) == 't' ? Reading.TEXT : Reading.NUMBER;
        }
        if (TEXT_OF_TEXTS.contains(function) || NUMBER_OF_TEXTS.contains(function)) {
            return Reading.TEXT;
        }
        return NUMBER_OF_NUMBERS.contains(function) ? Reading.NUMBER : Reading.UNKNOWN;
    }

    @Override
    public Reading result(String function) {
        if (NUMBER_OF_TEXTS.contains(function) || NUMBER_OF_NUMBERS.contains(function) || function.equals("count")) {
            return Reading.NUMBER;
        }
        return TEXT_OF_TEXTS.contains(function) || MIXED_ARGUMENTS.containsKey(function)
                ? Reading.TEXT
                : Reading.UNKNOWN;
    }

    @Override
    public Optional<List<String>> labelAt(List<String> labels) {
        return Optional.empty();
    }

    @Override
    public String count(String partial) {
        return "CAST(COALESCE(SUM(" + partial + "), 0) AS SIGNED)";
    }

    @Override
    public String sum(String partial, Type type) {
        return "SUM(" + partial + ")";
    }

    @Override
    public boolean looksUpLoosely() {
        return true;
    }
}
