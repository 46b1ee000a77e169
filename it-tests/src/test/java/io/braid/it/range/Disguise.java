package io.braid.it.range;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Runs joins of {@code points} and {@code ranges} under awkward names for their columns, random session settings, and views. */
final class Disguise implements AutoCloseable {
    private static final List<String> COLUMNS = List.of("x", "y", "lo", "hi");
    private static final Pattern COLUMN = Pattern.compile("\\b(?:([pr])\\.)?(x|y|lo|hi)\\b");
    private static final String NAMES =
            "current_flag current_value localtime_at day zone time value first level position escape unknown at nulls ";
    private static final String POSTGRES_NAMES =
            NAMES + "\"order\" \"Lo\" \"select\" \"a.b\" div xor mod regexp partition";
    private static final String MYSQL_NAMES =
            NAMES + "`order` `select` `a.b` end user current_schema symmetric ilike only";
    private static final List<String> POSTGRES_SETTINGS = """
            extra_float_digits = -5|0|3
            DateStyle = 'ISO, DMY'|'ISO, YMD'
            IntervalStyle = sql_standard|iso_8601|postgres_verbose
            TimeZone = 'Europe/Berlin'|'Pacific/Apia'|'Asia/Kolkata'
            standard_conforming_strings = off
            bytea_output = escape
            search_path = pg_temp, public, pg_catalog|"$user", public, information_schema
            quote_all_identifiers = on
            array_nulls = off
            transform_null_equals = on
            xmloption = document
            default_transaction_isolation = 'repeatable read'
            enable_hashjoin = off
            enable_mergejoin = off
            work_mem = 64""".lines().toList();
    private static final List<String> MYSQL_SETTINGS = """
            sql_mode = ''|'ANSI_QUOTES'|'ANSI'|'TRADITIONAL'|'PAD_CHAR_TO_FULL_LENGTH'|'NO_BACKSLASH_ESCAPES'|'HIGH_NOT_PRECEDENCE,NO_UNSIGNED_SUBTRACTION'
            collation_connection = utf8mb4_bin|utf8mb4_unicode_ci|latin1_swedish_ci
            time_zone = '+05:30'|'-08:00'
            max_sort_length = 64|8192
            group_concat_max_len = 4
            div_precision_increment = 0|12
            sql_quote_show_create = 0
            sql_auto_is_null = 1
            lc_time_names = 'de_DE'
            optimizer_switch = 'derived_merge=off'|'semijoin=off'|'materialization=off'""".lines().toList();

    private final Target target;
    private final Random random;
    private final List<String> names;
    private final List<String> settings = new ArrayList<>();
    private final Connection owner;
    private final Connection stock;
    private final Connection braid;

    Disguise(Target target, Database database, Random random) throws SQLException {
        this.target = target;
        this.random = random;
        this.names = new ArrayList<>(
                List.of(target.choose(POSTGRES_NAMES, MYSQL_NAMES).split(" ")));
        this.owner = database.stock();
        this.stock = database.stock();
        this.braid = RangeTables.eager(database);
        Collections.shuffle(names, random);
        rename(COLUMNS, names);
        settings.add(target.choose("SET jit = off", "SET time_zone = '+01:00'"));
        for (String setting : target.choose(POSTGRES_SETTINGS, MYSQL_SETTINGS)) {
            String[] parts = setting.split(" = |\\|", -1);
            if (random.nextInt(4) == 0) {
                settings.add("SET " + parts[0] + " = " + parts[1 + random.nextInt(parts.length - 1)]);
            }
        }
        for (Connection connection : List.of(stock, braid)) {
            Sql.execute(connection, settings.toArray(String[]::new));
        }
    }

    /** Counts the way that Braid took, and any difference from the stock driver's answer. */
    void check(String plain, Tally tally) throws SQLException {
        boolean isBare = random.nextBoolean();
        String query = COLUMN.matcher(plain)
                .replaceAll(column ->
                        (column.group(1) == null || isBare ? "" : "$1.") + names.get(COLUMNS.indexOf(column.group(2))));
        String sql = random.nextInt(3) == 0 && makeView(query) ? "SELECT * FROM shown" : query;
        Answer expected = Answer.of(stock, sql);
        Answer actual = Answer.of(braid, sql);
        tally.count(
                expected.failed()
                        ? "failed as typed"
                        : actual.plan().contains("Views written out") ? "written out" : actual.way());
        if (!expected.failed()) {
            Origins.difference(target, actual, expected, false)
                    .ifPresent(difference ->
                            tally.fault(settings + " " + sql + (sql.equals(query) ? "" : " AS " + query), difference));
        }
    }

    @Override
    public void close() throws SQLException {
        try (owner;
                stock;
                braid) {
            Sql.execute(owner, "DROP VIEW IF EXISTS shown");
            rename(names, COLUMNS);
        }
    }

    /** False if the query cannot be a view, as when two of its columns have one name. */
    private boolean makeView(String query) throws SQLException {
        Sql.execute(owner, "DROP VIEW IF EXISTS shown");
        try {
            Sql.execute(owner, "CREATE VIEW shown AS " + query);
            return true;
        } catch (SQLException refused) {
            return false;
        }
    }

    private void rename(List<String> from, List<String> to) throws SQLException {
        for (int i = 0; i < COLUMNS.size(); i++) {
            Sql.execute(
                    owner,
                    "ALTER TABLE " + (i < 2 ? "points" : "ranges") + " RENAME COLUMN " + from.get(i) + " TO "
                            + to.get(i));
        }
    }
}
