package io.braid.driver.connector.postgres;

import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Overloads;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The forms that users and extensions have added in one database to the built-in operators, functions and casts. */
record AddedForms(List<Group> groups) {
    /** A text for {@link #of}. A configuration for text search counts as a form of each function that could use it. */
    static final String SUMMARY = """
            (SELECT coalesce(string_agg(line, ',' ORDER BY line), '') FROM (
               SELECT concat_ws(' ', kind, name, coalesce(md5(type), '-'), CASE WHEN bool_or(is_visible AND provolatile <> 'i') THEN '?'
                        ELSE md5(concat(string_agg(concat(prosrc, probin), '' ORDER BY prosrc COLLATE "C") FILTER (WHERE is_visible))) END)
               FROM (SELECT 'operator', oprname::text, oprcode::oid, ARRAY[oprleft, oprright], pg_operator_is_visible(oid)
                     FROM pg_catalog.pg_operator WHERE oid >= %1$s
                     UNION ALL SELECT 'function', proname::text, oid, proargtypes::oid[], pg_function_is_visible(oid) FROM pg_catalog.pg_proc p
                     WHERE oid >= %1$s AND (proname = ANY ('{%2$s}') OR (SELECT min(oid::int8) FROM pg_catalog.pg_proc WHERE proname = p.proname) < %1$s)
                     UNION ALL SELECT 'cast', castcontext::text, castfunc, ARRAY[castsource, casttarget], true FROM pg_catalog.pg_cast WHERE oid >= %1$s
                     UNION ALL SELECT 'function', unnest('{%3$s}'::text[]), NULL, NULL, true FROM pg_catalog.pg_ts_config WHERE oid >= %1$s
                    ) added(kind, name, code, types, is_visible)
               LEFT JOIN LATERAL (SELECT provolatile, prosrc, probin FROM pg_catalog.pg_proc WHERE oid = code LIMIT 1) p ON true,
               LATERAL (SELECT min(typname::text COLLATE "C") FROM pg_catalog.pg_type WHERE oid = ANY (types) AND oid >= %1$s) t(type)
               WHERE is_visible OR type IS NOT NULL GROUP BY kind, name, type) groups(line))""".formatted(
                    PostgresSession.FIRST_USER_OID,
                    Stream.of(FunctionKind.PURE, FunctionKind.AGGREGATE)
                            .flatMap(kind -> PostgresDialect.FUNCTIONS.named(kind).stream())
                            .collect(Collectors.joining(",")),
                    String.join(",", PostgresFunctions.OF_TEXT_SEARCH));

    private static final String BUILT_IN = "-";
    private static final String MUTABLE = "?";

    /** The forms of one name for one added type, or for the built-in ones. {@code code} is a digest of those on the search path. */
    record Group(String kind, String name, String type, String code) {
        boolean isOfSame(Group other) {
            return kind.equals(other.kind) && name.equals(other.name) && type.equals(other.type);
        }
    }

    static AddedForms of(String summary) {
        return new AddedForms(Stream.of(summary.split(",", -1))
                .filter(line -> !line.isEmpty())
                .map(line -> line.split(" ", -1))
                .map(words -> new Group(words[0], words[1], words[2], words[3]))
                .toList());
    }

    /** Those that could take the place of a built-in one among built-in types. A cast that is applied unasked serves only where none would. */
    Overloads ofBuiltInTypes() {
        Overloads all = overloads(
                groups.stream().filter(group -> group.type.equals(BUILT_IN)).toList());
        return new Overloads(all.operators(), all.functions(), all.casts(), false);
    }

    /** Those that are not known to give the same values in both databases. A type that only one has can be met only there. */
    Overloads unlike(AddedForms other) {
        return overloads(Stream.concat(groups.stream(), other.groups.stream())
                .filter(group -> group.type.equals(BUILT_IN)
                        || group.code.equals(MUTABLE)
                        || other.groups.stream().anyMatch(theirs -> theirs.isOfSame(group) && !theirs.equals(group)))
                .toList());
    }

    private static Overloads overloads(List<Group> groups) {
        Set<String> casts = names(groups, "cast");
        return new Overloads(
                names(groups, "operator"), names(groups, "function"), !casts.isEmpty(), casts.contains("i"));
    }

    private static Set<String> names(List<Group> groups, String kind) {
        return groups.stream()
                .filter(group -> group.kind.equals(kind))
                .map(Group::name)
                .collect(Collectors.toSet());
    }
}
