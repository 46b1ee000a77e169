package io.braid.rewriter.federation.split;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.federation.write.UsedColumns;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The plan of a federated statement.
 *
 * @param engine the name of the local engine
 * @param fragments in the order in which they are to be read
 * @param keyLinks each from a fragment to a later one
 * @param sql what DuckDB runs when it has them all
 * @param kept why anything that one source might have done stayed in DuckDB
 */
public record Federation(
        String engine,
        List<Fragment> fragments,
        List<DynamicFilter> keyLinks,
        List<RangeLink> rangeLinks,
        String sql,
        List<String> kept) {
    // Rows that a fragment is expected to have for each key that it is sent.
    private static final int ROWS_PER_KEY = 10;

    public static Federation of(Rel query, Renderer engine) throws SQLException {
        Splitter splitter = new Splitter(engine);
        Rel local = splitter.split(query);
        splitter.select(new UsedColumns(splitter::query).add(local));
        String sql;
        try {
            sql = SqlWriter.forLocalEngine(engine, splitter).write(local);
        } catch (Declined declined) {
            throw Errors.unsupported(declined.reason());
        }
        List<Fragment> order = smallestFirst(splitter.fragments(), splitter.links.keys());
        List<DynamicFilter> forward = splitter.links.keys().stream()
                .distinct()
                .filter(link -> order.indexOf(link.source()) < order.indexOf(link.target()))
                .toList();
        return new Federation(
                engine.name(), order, forward, List.copyOf(splitter.links.ranges()), sql, splitter.pushdown.kept());
    }

    public List<DynamicFilter> keysFor(Fragment fragment) {
        return keyLinks.stream().filter(link -> link.target().equals(fragment)).toList();
    }

    /** A fragment that can be sent few keys counts as small itself, and may then pass its own on. */
    private static List<Fragment> smallestFirst(List<Fragment> fragments, List<DynamicFilter> links) {
        Map<Fragment, Double> rows = new LinkedHashMap<>();
        fragments.forEach(fragment -> rows.put(fragment, fragment.estimatedRows()));
        List<Fragment> order = new ArrayList<>();
        while (!rows.isEmpty()) {
            Map.Entry<Fragment, Double> next = Collections.min(rows.entrySet(), Map.Entry.comparingByValue());
            Fragment fragment = next.getKey();
            double keys = next.getValue();
            rows.remove(fragment);
            order.add(fragment);
            // A lookup table's few keys usually cover the whole of the other side.
            links.stream()
                    .filter(link -> link.source().equals(fragment) && keys <= DynamicFilter.MAX_KEYS)
                    .forEach(link -> rows.computeIfPresent(
                            link.target(),
                            (target, expected) ->
                                    Math.min(expected, Math.max(keys * ROWS_PER_KEY, expected / ROWS_PER_KEY))));
        }
        return order;
    }
}
