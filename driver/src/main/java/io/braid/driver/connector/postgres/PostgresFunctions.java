package io.braid.driver.connector.postgres;

import io.braid.rewriter.federation.model.Host;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a server has under some names of functions. The types of their arguments are not known, so each answer holds for all their forms. */
record PostgresFunctions(Set<String> names, List<Forms> found) {
    static final List<String> OF_TEXT_SEARCH = List.of(
            "phraseto_tsquery plainto_tsquery to_tsquery to_tsvector ts_headline websearch_to_tsquery".split(" "));

    // The server calls these stable only because they read settings, which a catalog is given, or call a type's output
    // function.
    private static final Set<String> OF_SETTINGS = Set.of("""
            array_to_json date_add date_subtract format generate_series json_agg_strict json_build_array json_populate_record
            json_populate_recordset json_to_record json_to_recordset jsonb_agg_strict jsonb_build_array jsonb_populate_record
            jsonb_populate_recordset jsonb_to_record jsonb_to_recordset make_timestamptz overlaps quote_literal quote_nullable
            row_to_json timetz convert convert_from convert_to money""".split("\\s+"));

    /** {@code volatility} is the worst of {@code i}, {@code s} and {@code v}. */
    record Forms(String name, boolean areBuiltIn, boolean giveOneValue, String volatility) {
        /** Whether they are known to depend on nothing but their arguments and the settings that shape values. */
        boolean arePortable() {
            return volatility.equals("i")
                    || (areBuiltIn && (OF_SETTINGS.contains(name) || OF_TEXT_SEARCH.contains(name)));
        }
    }

    static String question(Set<String> names) {
        return "SELECT proname, bool_and(oid < " + PostgresSession.FIRST_USER_OID
                + "), bool_and(prokind = 'f' AND NOT proretset), max(provolatile::text COLLATE \"C\") FROM pg_catalog.pg_proc WHERE proname IN ("
                + PostgresRelations.literals(names) + ") GROUP BY 1 ORDER BY 1";
    }

    static PostgresFunctions of(Set<String> names, List<List<@Nullable String>> answer) {
        return new PostgresFunctions(
                names,
                answer.stream()
                        .map(row -> new Forms(
                                String.valueOf(row.get(0)),
                                "t".equals(row.get(1)),
                                "t".equals(row.get(2)),
                                String.valueOf(row.get(3))))
                        .toList());
    }

    Optional<String> firstVolatile() {
        return found.stream()
                .filter(forms -> forms.volatility.equals("v"))
                .map(Forms::name)
                .findFirst();
    }

    Host.Calls calls() {
        boolean areKnown = found.size() == names.size();
        return new Host.Calls(
                found.stream().allMatch(Forms::areBuiltIn),
                areKnown
                        && found.stream().allMatch(Forms::giveOneValue)
                        && firstVolatile().isEmpty(),
                areKnown && found.stream().allMatch(forms -> forms.volatility.equals("i")));
    }
}
