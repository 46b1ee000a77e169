package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Probe;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.ViewTerms;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's catalog says of views. */
record PostgresViews(Probe probe) {
    // A transaction with a snapshot of its own is shown an old definition, though its queries use the newest.
    private static final String STATE = """
            (SELECT encode(sha256(convert_to(pg_get_viewdef(c.oid), 'UTF8')), 'hex') || ' ' || relowner || ' ' || hashtext(coalesce(reloptions::text, ''))
             FROM pg_catalog.pg_class c JOIN pg_catalog.pg_rewrite r ON ev_class = c.oid AND rulename = '_RETURN'
             WHERE c.oid = to_regclass(%s) AND (r.xmax = 0 OR current_setting('transaction_isolation') LIKE 'read %%'))""";

    private static final String OPTION =
            "coalesce((SELECT option_value::bool FROM pg_options_to_table(reloptions) WHERE option_name = '%s'), false)";

    // The types whose constants are printed exactly under any settings: booleans, texts, bytes, exact numbers, times,
    // addresses, UUIDs and JSON.
    private static final String EXACT_TYPES =
            "16|17|18|19|20|21|23|25|26|114|650|705|869|1042|1043|1082|1083|1114|1184|1186|1266|1700|2950|3802";

    private static final String READS_CONSTANTS_BACK = """
            current_setting('DateStyle') LIKE 'ISO%%' AND (r.ev_action::text !~ ':consttype (?!(%s) )'
              OR (current_setting('extra_float_digits')::int > 0 AND current_setting('array_nulls')::bool AND current_setting('xmloption') = 'content'))""".formatted(EXACT_TYPES);

    // Whether a comparison that somebody has added could apply to a type that the view uses.
    private static final String HAS_ADDED_COMPARISON = """
            EXISTS (SELECT FROM pg_catalog.pg_operator o WHERE o.oid >= %1$s AND oprname IN ('=', '<>', '<', '<=', '>', '>=')
              AND (greatest(oprleft, oprright) < %1$s OR EXISTS (
                SELECT FROM regexp_matches(r.ev_action::text, 'type ([0-9]{5,})', 'g') used(id)
                WHERE id[1]::oid IN (oprleft, oprright) OR (SELECT typtype FROM pg_catalog.pg_type WHERE oid = id[1]::oid) <> 'e')))""".formatted(PostgresSession.FIRST_USER_OID);

    // The forms that are printed without their operator, which is then looked up again on the search path.
    private static final Pattern IMPLIES_OPERATOR = Pattern.compile(
            "\\b(USING|NULLIF|ROW|DISTINCT FROM|CYCLE)\\b(?<!CURRENT ROW)|\\bCASE\\b(?!\\s+WHEN)|\\b(IN|ANY|ALL) \\( ?(SELECT|WITH|VALUES|\\()");

    /** The subqueries hide the numbers of names and of dependencies, for which the server would compile this. */
    static Sql question(List<Name> names) {
        return Sql.of("""
                SELECT n, unnest(ARRAY(
                  WITH RECURSIVE below(oid) AS (
                    SELECT to_regclass(name)::oid
                    UNION SELECT unnest(ARRAY(
                      SELECT refobjid FROM pg_catalog.pg_depend
                      WHERE classid = 'pg_catalog.pg_rewrite'::regclass AND refclassid = 'pg_catalog.pg_class'::regclass
                        AND objid = (SELECT r.oid FROM pg_catalog.pg_rewrite r WHERE ev_class = below.oid AND rulename = '_RETURN')))
                    FROM below)
                  SELECT pg_get_viewdef(oid) FROM unnest(ARRAY(TABLE below)) found(oid)
                  WHERE (SELECT relkind FROM pg_catalog.pg_class c WHERE c.oid = found.oid) = 'v'))
                FROM unnest((SELECT ARRAY[%s])) WITH ORDINALITY names(name, n)
                WHERE (SELECT relkind FROM pg_catalog.pg_class WHERE oid = to_regclass(name)) = 'v'""".formatted(PostgresRelations.literals(
                names.stream().map(Name::toString).toList())));
    }

    Map<Name, List<String>> among(List<Name> names) throws SQLException, Declined {
        Map<Name, List<String>> views = new LinkedHashMap<>();
        for (List<@Nullable String> row : probe.rows(question(names).text())) {
            views.computeIfAbsent(
                            names.get(Integer.parseInt(String.valueOf(row.get(0))) - 1), name -> new ArrayList<>())
                    .add(String.valueOf(row.get(1)));
        }
        return views;
    }

    ViewTerms terms(TableMetadata view) throws SQLException, Declined {
        String name = PostgresDialect.string(view.qualifiedName());
        String state = STATE.formatted(name);
        List<List<@Nullable String>> rows = probe.rows("SELECT " + state + ", pg_get_viewdef(c.oid), "
                + OPTION.formatted("security_barrier") + "::text, (" + OPTION.formatted("security_invoker")
                + " OR pg_get_userbyid(relowner) = current_user)::text, (" + READS_CONSTANTS_BACK + ")::text, "
                + HAS_ADDED_COMPARISON + "::text, current_setting('standard_conforming_strings')"
                + " FROM pg_catalog.pg_class c JOIN pg_catalog.pg_rewrite r ON ev_class = c.oid AND rulename = '_RETURN' WHERE c.oid = to_regclass("
                + name + ")");
        String known = rows.isEmpty() ? null : rows.get(0).get(0);
        if (known == null || !Objects.equals(rows.get(0).get(1), view.viewDefinition())) {
            throw new Declined("it has been replaced since the transaction began", "commit first");
        }
        Declined.unless(
                "false".equals(rows.get(0).get(2)),
                "it is a security barrier",
                "query its tables, or put the join in a view that is no barrier");
        String definition = String.valueOf(view.viewDefinition());
        Declined.unless(
                "true".equals(rows.get(0).get(4)) && ("on".equals(rows.get(0).get(6)) || !definition.contains("\\")),
                "this session's settings could change its constants",
                "reset extra_float_digits, array_nulls, xmloption and standard_conforming_strings");
        Declined.unless(
                "false".equals(rows.get(0).get(5))
                        || !IMPLIES_OPERATOR.matcher(definition).find(),
                "its text does not say which operator compares a value of an added type",
                "write USING, CASE, NULLIF, IN or IS DISTINCT FROM with a plain comparison");
        return new ViewTerms(
                Sql.of("CASE WHEN " + state + " = " + PostgresDialect.string(known)
                        + " THEN 't' ELSE 'a view has been replaced' END::bool"),
                "true".equals(rows.get(0).get(3)));
    }
}
