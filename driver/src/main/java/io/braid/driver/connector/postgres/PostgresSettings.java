package io.braid.driver.connector.postgres;

import io.braid.rewriter.dialect.postgres.PostgresDialect;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The settings that change what a PostgreSQL session reads or prints, in a statement across databases. */
final class PostgresSettings {
    /** For a catalog's transaction. It then prints each value whole, in a form that reads the same under any settings, and leaves no row out. */
    static final String PINNED = """
            SET LOCAL extra_float_digits = 3; SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output = hex; SET LOCAL array_nulls = on; \
            SET LOCAL transform_null_equals = off; SET LOCAL quote_all_identifiers = off; SET LOCAL gin_fuzzy_search_limit = 0""";

    /** A catalog is given the own session's values of these, so that it may run the user's text. */
    static final List<String> COPIED = List.of("""
            TimeZone DateStyle IntervalStyle bytea_output standard_conforming_strings transform_null_equals array_nulls
            timezone_abbreviations default_text_search_config xmlbinary xmloption""".split("\\s+"));

    /** Only under these values does a session read all the texts that it prints. */
    static final Map<String, String> FOR_LOADING = Map.of("array_nulls", "on", "xmloption", "content");

    /** Equal in two databases whose texts sort, change case and print alike. */
    static final String LOCALE = """
            (SELECT concat_ws(' ', getdatabaseencoding(), datcollate, datctype, nullif(j ->> 'datlocprovider', 'c'),
                              j ->> 'daticulocale', j ->> 'datlocale', j ->> 'daticurules', j ->> 'datcollversion',
                              current_setting('lc_monetary'), current_setting('lc_numeric'), current_setting('lc_time'))
             FROM pg_catalog.pg_database d, to_jsonb(d) j WHERE datname = current_database())""";

    /** Built-in functions change their results and their types from one major version to the next. */
    static final String MAJOR_VERSION = "current_setting('server_version_num')::int / 10000";

    // Beside the copied settings, a stage tells a catalog these facts, to compare with its own.
    static final String LOCALE_KEY = "locale";
    static final String VERSION_KEY = "version";
    static final String FORMS_KEY = "forms";

    private PostgresSettings() {}

    /** A query's items that give these settings until the end of the transaction. */
    static String setting(Map<String, String> values) {
        return values.entrySet().stream()
                .map(setting -> "set_config(" + PostgresDialect.string(setting.getKey()) + ", "
                        + PostgresDialect.string(setting.getValue()) + ", true)")
                .collect(Collectors.joining(", "));
    }
}
