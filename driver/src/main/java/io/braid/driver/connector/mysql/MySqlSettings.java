package io.braid.driver.connector.mysql;

import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.dialect.mysql.MySqlMeaning;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A session's variables, as {@code SHOW VARIABLES} gives them, and what becomes of those that change what it reads or prints. */
record MySqlSettings(Map<String, String> values) {
    static final String ROW_LIMIT = "sql_select_limit";
    static final String NO_LIMIT = "18446744073709551615";
    static final String LIFT_LIMIT = "SET " + ROW_LIMIT + " = " + NO_LIMIT;

    // A catalog keeps these modes, which leave Braid's SQL as it is. Connector/J escapes by the last as it was at
    // login.
    private static final List<String> KEPT_MODES = words("""
            STRICT_TRANS_TABLES STRICT_ALL_TABLES TRADITIONAL ONLY_FULL_GROUP_BY NO_ZERO_DATE NO_ZERO_IN_DATE ALLOW_INVALID_DATES
            ERROR_FOR_DIVISION_BY_ZERO NO_AUTO_CREATE_USER NO_ENGINE_SUBSTITUTION NO_UNSIGNED_SUBTRACTION NO_BACKSLASH_ESCAPES""");

    /** For a catalog's connection. It then reads Braid's SQL as it is meant, and sends every row and character. */
    static final String PINNED = LIFT_LIMIT + ", max_sort_length = CAST(GREATEST(@@max_sort_length, 1024) AS UNSIGNED),"
            + " character_set_results = IF(@@character_set_results IS NULL, NULL, 'utf8mb4'),"
            + " collation_connection = IF(@@character_set_connection = 'utf8mb4', @@collation_connection, 'utf8mb4_general_ci'),"
            + KEPT_MODES.stream()
                    .map(mode -> "IF(FIND_IN_SET('%1$s', @@sql_mode), '%1$s', NULL)".formatted(mode))
                    .collect(Collectors.joining(", ", " sql_mode = CONCAT_WS(',', ", ")"));

    // A character set comes before the collation, which it resets.
    private static final List<String> CHARACTER_SETS =
            words("character_set_client character_set_results character_set_connection");
    // Readers are given these, and so is a catalog that is to run the user's text.
    private static final List<String> SHAPING = words("""
            sql_mode old_mode time_zone character_set_collations collation_connection div_precision_increment lc_time_names
            default_week_format default_regex_flags group_concat_max_len max_sort_length max_recursive_iterations
            cte_max_recursion_depth standard_compliant_cte windowing_use_high_precision block_encryption_mode""");
    private static final List<String> FOR_READERS =
            words("sql_big_selects optimizer_switch max_statement_time max_execution_time");
    // No other connection can be given these, or be given the same rows by them. So each must have its usual value.
    private static final Map<String, String> USUAL = Map.of(
            "system_versioning_asof",
            "DEFAULT",
            "default_collation_for_utf8mb4",
            "utf8mb4_0900_ai_ci",
            "sql_auto_is_null",
            "OFF");
    private static final String SYSTEM_ZONE = "system_time_zone";
    private static final List<String> CONSULTED = words("""
            sql_select_limit net_write_timeout lock_wait_timeout max_connections max_user_connections tx_isolation transaction_isolation
            system_time_zone max_allowed_packet collation_database tmp_table_size max_heap_table_size join_buffer_size tx_read_only
            transaction_read_only log_bin sql_log_bin binlog_format performance_schema performance_schema_max_sql_text_length
            slow_query_log max_error_count""");

    static final String QUESTION = Stream.of(
                    CHARACTER_SETS, SHAPING, FOR_READERS, new TreeSet<>(USUAL.keySet()), CONSULTED)
            .flatMap(Collection::stream)
            .collect(Collectors.joining("', '", "SHOW SESSION VARIABLES WHERE Variable_name IN ('", "')"));

    /** Empty if the server has no such variable. */
    String get(String name) {
        return values.getOrDefault(name, "");
    }

    boolean limitsRows() {
        return !get(ROW_LIMIT).equals(NO_LIMIT);
    }

    /** Whether every character gets to the server and back. With no character set for results, each text is sent in its own. */
    boolean isUnicode() {
        return CHARACTER_SETS.stream().allMatch(name -> get(name).matches("|utf8mb4"));
    }

    /** A variable whose value keeps the session's work on its own connection, if there is one. */
    Optional<String> unusual() {
        return USUAL.keySet().stream()
                .filter(name -> values.containsKey(name) && !get(name).equals(USUAL.get(name)))
                .sorted()
                .findFirst();
    }

    /** The list for a reader's {@code SET}. Its login may have a limit on rows that the program has lifted. */
    String forReader() {
        Map<String, String> copied = only(Stream.of(CHARACTER_SETS, SHAPING, FOR_READERS)
                .flatMap(List::stream)
                .toList());
        copied.put(ROW_LIMIT, NO_LIMIT);
        return assignments(copied);
    }

    /** What a catalog needs of them for {@link #changesToMatch}. */
    Map<String, String> forCatalog() {
        return only(Stream.of(CHARACTER_SETS, SHAPING, new TreeSet<>(USUAL.keySet()), List.of(SYSTEM_ZONE))
                .flatMap(Collection::stream)
                .toList());
    }

    /** The variables to set for this catalog to read SQL as the own session does; empty if none would do. */
    Optional<Map<String, String>> changesToMatch(MySqlSettings own) {
        boolean canMatch = isUnicode()
                && own.isUnicode()
                && unusual().isEmpty()
                && own.unusual().isEmpty()
                && MySqlMeaning.isUsualMode(own.get("sql_mode"))
                && escapesNothing() == own.escapesNothing()
                && (!own.get("time_zone").equals("SYSTEM") || get(SYSTEM_ZONE).equals(own.get(SYSTEM_ZONE)));
        Map<String, String> changes = own.only(SHAPING);
        changes.entrySet().removeIf(setting -> setting.getValue().equals(values.get(setting.getKey())));
        return canMatch ? Optional.of(changes) : Optional.empty();
    }

    /** Under these modes, a date such as 2025-03-00 leaves a temporary table as the zero date. A catalog drops those that the own session lacks. */
    Map<String, String> changesToKeepDates(MySqlSettings own) {
        List<String> modes = List.of(get("sql_mode").split(","));
        List<String> kept = modes.stream()
                .filter(mode -> !mode.matches("NO_ZERO_(IN_)?DATE|TRADITIONAL")
                        || own.get("sql_mode").contains(mode))
                .toList();
        return kept.equals(modes) ? Map.of() : Map.of("sql_mode", String.join(",", kept));
    }

    boolean escapesNothing() {
        return get("sql_mode").contains("NO_BACKSLASH_ESCAPES");
    }

    /** The list for a {@code SET}. */
    static String assignments(Map<String, String> values) {
        StringJoiner list = new StringJoiner(", ");
        values.forEach((name, value) -> list.add(name + " = " + (value.isEmpty() ? empty(name) : literal(value))));
        return list.toString();
    }

    /** Under {@code EMPTY_STRING_IS_NULL}, an empty text must be written in hex. */
    private static String empty(String name) {
        return name.equals("character_set_results") ? "NULL" : "_utf8mb4 X''";
    }

    private Map<String, String> only(List<String> names) {
        Map<String, String> some = new LinkedHashMap<>();
        names.stream().filter(values::containsKey).forEach(name -> some.put(name, get(name)));
        return some;
    }

    private static List<String> words(String list) {
        return List.of(list.split("\\s+"));
    }

    private static String literal(String value) {
        return value.matches("[\\d.]+") ? value : MySqlDialect.string(value);
    }
}
