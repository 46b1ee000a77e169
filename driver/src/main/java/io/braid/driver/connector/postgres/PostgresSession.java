package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Likeness;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Overloads;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of the user's PostgreSQL session, read once for an execution and only if it is needed. */
final class PostgresSession {
    /** Differs between two connections unless they are the same user in the same database of the same running server. */
    static final String IDENTITY =
            "concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), current_database(), session_user, current_user)";

    static final String FIRST_USER_OID = "16384";

    private static final String FACT = "braid ";
    // Settings made in the session, and those that shape values, whose defaults may have changed since it began.
    private static final String QUERY = """
            SELECT name, setting FROM pg_catalog.pg_settings
            WHERE (source = 'session' AND context = 'user' AND name !~ '^((default_)?transaction_|application_name)')
               OR name IN ('search_path', 'TimeZone', 'DateStyle', 'IntervalStyle', 'extra_float_digits', 'bytea_output', 'lc_monetary',
                  'lc_numeric', 'lc_time', 'standard_conforming_strings', 'transform_null_equals', 'array_nulls', 'xmlbinary', 'xmloption',
                  'default_text_search_config', 'timezone_abbreviations', 'gin_fuzzy_search_limit', 'quote_all_identifiers', 'row_security',
                            'statement_timeout', 'idle_in_transaction_session_timeout')
            UNION ALL VALUES
              ('braid identity', %1$s),
              ('braid role', current_setting('role')),
              ('braid isolation', current_setting('transaction_isolation')),
              ('braid pid', pg_backend_pid()::text),
              ('braid wrote', (txid_current_if_assigned() IS NOT NULL)::text),
              ('braid timeout', coalesce(current_setting('transaction_timeout', true), '0')),
              ('braid jit', current_setting('jit')),
              ('braid enable_nestloop', current_setting('enable_nestloop')),
              ('braid displacing', coalesce((SELECT min(name) FROM (
                SELECT oprname::text FROM pg_catalog.pg_operator o WHERE oid >= %2$s AND oprname IN ('=', '<', '<=', '>', '>=')
                  AND (SELECT count(DISTINCT typcategory) = 1 AND bool_and(oid < %2$s OR typtype = 'd') FROM pg_catalog.pg_type WHERE oid IN (oprleft, oprright))
                  AND pg_operator_is_visible(o.oid)
                UNION ALL SELECT proname::text FROM pg_catalog.pg_proc p
                WHERE proname = ANY ('{abs,date_part,generate_series,hashfloat8,hashtext,lag,max,min,starts_with,width_bucket}')
                  AND oid >= %2$s AND %2$s > ALL (proargtypes::oid[]) AND pg_function_is_visible(p.oid)
                  AND (SELECT typcategory IN ('N', 'S') FROM pg_catalog.pg_type WHERE oid = proargtypes[0])) added(name)), ''))
            UNION ALL SELECT 'braid ' || level || kind, string_agg(DISTINCT name, ' ')
            FROM (SELECT 'operators', oprname::text, oprcode::oid FROM pg_catalog.pg_operator WHERE oid >= %2$s
                  UNION ALL SELECT 'functions', proname::text, oid FROM pg_catalog.pg_proc WHERE proname = ANY ('{%3$s}') AND oid >= %2$s
                  UNION ALL SELECT 'casts', castcontext::text, castfunc FROM pg_catalog.pg_cast WHERE oid >= %2$s) added(kind, name, code)
              JOIN pg_catalog.pg_proc p ON p.oid = code
              JOIN (VALUES (''), ('volatile ')) levels(level) ON provolatile = 'v' OR (level = '' AND (provolatile = 's' OR prokind = 'a'))
            GROUP BY level, kind""".formatted(
                    IDENTITY, FIRST_USER_OID, String.join(",", PostgresDialect.FUNCTIONS.named(FunctionKind.PURE)));
    // Apart from the rest, as some administrators take pg_stat_activity away.
    private static final String SPARE_CONNECTIONS = """
            SELECT least(
              current_setting('max_connections')::int * 9 / 10 - count(*),
              (SELECT rolconnlimit * 9 / 10 FROM pg_catalog.pg_roles WHERE rolname = session_user AND rolconnlimit >= 0)
                - count(*) FILTER (WHERE usename = session_user),
              (SELECT datconnlimit * 9 / 10 FROM pg_catalog.pg_database WHERE datname = current_database() AND datconnlimit >= 0)
                - count(*) FILTER (WHERE datname = current_database()))
            FROM pg_catalog.pg_stat_activity WHERE datname IS NOT NULL""";

    private final Probe probe;
    private final Vendor vendor;
    private final SessionState marks;
    private @Nullable Map<String, String> values;

    PostgresSession(Probe probe, Vendor vendor, SessionState marks) {
        this.probe = probe;
        this.vendor = vendor;
        this.marks = marks;
    }

    /** The question that its first use will ask. */
    Optional<Sql> question() {
        return values == null ? Optional.of(Sql.of(QUERY)) : Optional.empty();
    }

    SessionState marks() {
        return marks;
    }

    Vendor vendor() {
        return vendor;
    }

    boolean inTransaction() throws SQLException {
        return vendor.isInTransaction();
    }

    /** Whether the user's transaction has a snapshot of its own, which readers must take over. */
    boolean hasSnapshot() throws SQLException, Declined {
        return inTransaction() && isolatesTransactions();
    }

    boolean isolatesTransactions() throws SQLException, Declined {
        return !fact("isolation").startsWith("read ");
    }

    void requireShareable(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        if (!(vendor instanceof CopyingVendor copying)) {
            marks.requireNothingToShare(mode, hinted, inTransaction());
            return;
        }
        Declined.unless(
                fact("wrote").equals("false"), "readers would not see this transaction's writes (commit first)");
        Declined.unless(
                !fact("isolation").equals("serializable"), "a SERIALIZABLE transaction must make its own reads");
        Declined.unless(
                fact("pid").equals(String.valueOf(copying.serverId())),
                "a pooler stands between Braid and the server (connect directly)");
        Declined.unless(
                mode == SnapshotMode.NONE
                        || !hasSnapshot()
                        || !(marks.maybeInSavepoint() || vendor.wrapsStatementsInSavepoints()),
                "a snapshot cannot be shared from inside a savepoint");
    }

    /** Whether a stream may wait for the caller without a timeout at the server counting that time. */
    boolean mayPause(boolean onOwnConnection) throws SQLException, Declined {
        return "0".equals(values().get("statement_timeout"))
                && fact("timeout").equals("0")
                && (!onOwnConnection || "0".equals(values().get("idle_in_transaction_session_timeout")));
    }

    boolean hasArrayNulls() throws SQLException, Declined {
        return "on".equals(values().get("array_nulls"));
    }

    int spareConnections() throws SQLException, Declined {
        return Integer.parseInt(
                String.valueOf(probe.rows(SPARE_CONNECTIONS).get(0).get(0)));
    }

    Overloads overloads() throws SQLException, Declined {
        return overloads("");
    }

    /** Declines if an added comparison or function could be chosen where a range join counts on the built-in one. */
    void requireBuiltInComparisons() throws SQLException, Declined {
        Declined.unless(
                fact("displacing").isEmpty(),
                "an added " + fact("displacing") + " could take the place of the built-in one",
                "take it off the search path");
    }

    Overloads volatileOverloads() throws SQLException, Declined {
        return overloads("volatile ");
    }

    /** The values of the settings that Braid changes for a statement. */
    Map<String, String> current(Set<String> names) throws SQLException, Declined {
        Map<String, String> current = new HashMap<>();
        for (String name : names) {
            current.put(name, fact(name));
        }
        return current;
    }

    boolean compilesQueries() throws SQLException, Declined {
        return fact("jit").equals("on");
    }

    String identity() throws SQLException, Declined {
        return fact("identity");
    }

    /** A query that gives a reader the user's settings and role, until the end of its transaction. */
    String copyQuery() throws SQLException, Declined {
        Map<String, String> settings = new LinkedHashMap<>(values());
        settings.keySet().removeIf(name -> name.startsWith(FACT));
        settings.put("idle_in_transaction_session_timeout", "0");
        // The readers are the parallelism, and a part is too short to repay compiling.
        settings.put("max_parallel_workers_per_gather", "0");
        settings.put("jit", "off");
        settings.put("enable_tidscan", "on");
        settings.put("role", fact("role"));
        return "SELECT " + PostgresSettings.setting(settings);
    }

    Likeness likeness() throws SQLException, Declined {
        Declined.unless(fact("wrote").equals("false"), "this transaction has written");
        String identity = identity();
        String settings = copyQuery();
        return new Likeness(identity + settings, connection -> {
            connection.setAutoCommit(false);
            Probe.execute(connection, settings + "; SET LOCAL lock_timeout = '" + Likeness.LOCK_SECONDS + "s'");
            try (Statement statement = connection.createStatement()) {
                Declined.unless(
                        identity.equals(Probe.text(statement.executeQuery("SELECT " + IDENTITY))
                                .get(0)
                                .get(0)),
                        "another connection reached another server or logged in as another user");
            }
        });
    }

    private Overloads overloads(String level) throws SQLException, Declined {
        Set<String> casts = words(level + "casts");
        return new Overloads(
                words(level + "operators"), words(level + "functions"), !casts.isEmpty(), casts.contains("i"));
    }

    private Set<String> words(String name) throws SQLException, Declined {
        String words = values().get(FACT + name);
        return words == null ? Set.of() : Set.of(words.split(" "));
    }

    private String fact(String name) throws SQLException, Declined {
        return requireNonNull(values().get(FACT + name));
    }

    private Map<String, String> values() throws SQLException, Declined {
        if (values == null) {
            values = Probe.pairs(probe.rows(QUERY));
        }
        return values;
    }
}
