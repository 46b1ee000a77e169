package io.braid.rewriter.federation.split;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.federation.write.UsedColumns;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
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
        Map<Fragment, Double> expectedRows,
        List<DynamicFilter> keyLinks,
        List<RangeLink> rangeLinks,
        String sql,
        List<String> kept) {

    public static Federation of(Rel query, Renderer engine, PushdownPolicy pushdown) throws SQLException {
        Splitter splitter = new Splitter(engine, pushdown);
        Rel local = splitter.split(query);
        splitter.select(new UsedColumns(splitter::query).add(local));
        String sql;
        try {
            sql = SqlWriter.forLocalEngine(engine, splitter).write(local);
        } catch (Declined declined) {
            throw Errors.unsupported(declined.reason());
        }
        Map<Fragment, Double> estimates = new LinkedHashMap<>();
        splitter.fragments().forEach(fragment -> estimates.put(fragment, fragment.estimatedRows()));
        Map<Fragment, Double> expected = ReadOrder.smallestFirst(estimates, splitter.links.keys());
        List<Fragment> order = List.copyOf(expected.keySet());
        List<DynamicFilter> forward = splitter.links.keys().stream()
                .distinct()
                .filter(link -> order.indexOf(link.source()) < order.indexOf(link.target()))
                .toList();
        return new Federation(
                engine.name(),
                order,
                expected,
                forward,
                List.copyOf(splitter.links.ranges()),
                sql,
                splitter.pushdown.kept());
    }

    /** The same plan, in which no value of a catalog reaches the connection's own source. */
    public Federation withoutKeysForOwnSource() {
        return new Federation(
                engine,
                fragments,
                expectedRows,
                keyLinks.stream()
                        .filter(link -> link.target().catalog().name() != null)
                        .toList(),
                rangeLinks,
                sql,
                kept);
    }

    public List<DynamicFilter> keysFor(Fragment fragment) {
        return keyLinks.stream().filter(link -> link.target().equals(fragment)).toList();
    }
}
