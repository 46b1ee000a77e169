package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Probe;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The few facts about a statement's relations that even a small one needs. They cost the same however many partitions a table has. */
final class PostgresRelations {
    private static final String OUT_OF_LINE_BYTES =
            "pg_relation_size(nullif(reltoastrelid, 0)) / greatest(reltuples, pg_relation_size(oid) / 100, 1)";
    // Large values are stored compressed. Guessing too high costs a stream; too low, the heap.
    private static final int COMPRESSION = 8;
    // Each costs a lock and a look at two files, and partitions are much alike.
    private static final int MOST_MEASURED = 16;

    private final Probe probe;
    private final Map<String, Boolean> hasText = new HashMap<>();
    // By the name that a plan shows.
    private final Map<String, Double> outOfLine = new HashMap<>();

    PostgresRelations(Probe probe) {
        this.probe = probe;
    }

    /** The question that {@link #lookUp} would ask, if it needs one. */
    Optional<Sql> question(List<Name> names) {
        List<String> unknown = unknown(names);
        return unknown.isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of("SELECT name, relname, relkind = 'v' OR relrowsecurity,  " + OUT_OF_LINE_BYTES
                        + " FROM unnest(ARRAY[" + literals(unknown) + "]) name,"
                        + " LATERAL (SELECT * FROM pg_catalog.pg_class WHERE oid = to_regclass(name) LIMIT 1) found"));
    }

    void lookUp(List<Name> names) throws SQLException, Declined {
        Sql question = question(names).orElse(null);
        for (List<@Nullable String> row :
                question == null ? List.<List<@Nullable String>>of() : probe.rows(question.text())) {
            hasText.put(String.valueOf(row.get(0)), "t".equals(row.get(2)));
            outOfLine.merge(String.valueOf(row.get(1)), number(row.get(3)), Math::max);
        }
        unknown(names).forEach(name -> hasText.put(name, false));
    }

    /** The views, and the tables with row-level security. */
    List<Name> withText(List<Name> names) throws SQLException, Declined {
        lookUp(names);
        return names.stream()
                .filter(name -> hasText.getOrDefault(name.toString(), true))
                .toList();
    }

    boolean knowsAll(Set<String> stored) {
        return outOfLine.keySet().containsAll(stored);
    }

    /** What large values add to a row of these stored tables. The planner counts each as the pointer to it. */
    double outOfLineBytes(Set<String> stored) throws SQLException, Declined {
        List<String> measured = stored.stream().sorted().toList();
        int stride = 1 + measured.size() / MOST_MEASURED;
        List<String> sample = IntStream.range(0, measured.size())
                .filter(i -> i % stride == 0)
                .mapToObj(measured::get)
                .toList();
        if (!outOfLine.keySet().containsAll(sample)) {
            Probe.pairs(probe.rows("SELECT relname, max(" + OUT_OF_LINE_BYTES
                            + ") FROM pg_catalog.pg_class WHERE reltoastrelid <> 0 AND relname IN (" + literals(sample)
                            + ") GROUP BY 1"))
                    .forEach((name, bytes) -> outOfLine.put(name, number(bytes)));
            sample.forEach(name -> outOfLine.putIfAbsent(name, 0.0));
        }
        return COMPRESSION
                * sample.stream()
                        .mapToDouble(name -> outOfLine.getOrDefault(name, 0.0))
                        .max()
                        .orElse(0);
    }

    static String literals(Collection<String> names) {
        return names.stream().map(PostgresDialect::string).collect(Collectors.joining(", "));
    }

    private List<String> unknown(List<Name> names) {
        return names.stream()
                .map(Name::toString)
                .filter(name -> !hasText.containsKey(name))
                .distinct()
                .toList();
    }

    private static double number(@Nullable String text) {
        return text == null || text.isEmpty() ? 0 : Double.parseDouble(text);
    }
}
