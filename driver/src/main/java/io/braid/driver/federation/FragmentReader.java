package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.split.DynamicFilter;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.sql.hint.Hints;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Reads a plan's fragments into the local engine, each source as of one moment, sending each fragment the keys that it can use. */
record FragmentReader(
        Federation plan,
        LocalEngine engine,
        CancellationScope scope,
        FederationPrinter printer,
        List<String> warnings) {

    /** Without {@code rows}, the tables are made but left empty. */
    void readAll(boolean rows) throws SQLException {
        for (Fragment fragment : plan.fragments()) {
            engine.createTable(fragment);
        }
        if (!rows) {
            return;
        }
        Map<Catalog, List<Fragment>> bySource =
                plan.fragments().stream().collect(Collectors.groupingBy(Fragment::catalog));
        Set<Catalog> readAtOnce = new HashSet<>();
        try (Snapshots snapshots = new Snapshots()) {
            for (Map.Entry<Catalog, List<Fragment>> source : bySource.entrySet()) {
                List<Fragment.Remote> queries = new ArrayList<>();
                for (Fragment fragment : source.getValue()) {
                    queries.add(fragment.remote(List.of(), false));
                }
                if (!snapshots.hold((CatalogSession) source.getKey(), queries)) {
                    readAtOnce.add(source.getKey());
                }
            }
            Set<Fragment> done = new HashSet<>();
            for (Fragment fragment : plan.fragments()) {
                List<Fragment> group = readAtOnce.contains(fragment.catalog())
                        ? requireNonNull(bySource.get(fragment.catalog()))
                        : List.of(fragment);
                if (!done.contains(fragment)) {
                    read(group, done);
                    done.addAll(group);
                }
            }
            for (Catalog source : bySource.keySet()) {
                ((CatalogSession) source).requireSameTypes();
            }
        }
    }

    /** Several fragments go as one statement, which is the only way to one snapshot under {@code READ COMMITTED}. */
    private void read(List<Fragment> group, Set<Fragment> loaded) throws SQLException {
        CatalogSession source = (CatalogSession) group.get(0).catalog();
        List<List<Expr>> filters = new ArrayList<>();
        List<Fragment.Remote> queries = new ArrayList<>();
        for (Fragment fragment : group) {
            List<Expr> keys = keyFilters(fragment, loaded);
            filters.add(keys);
            queries.add(fragment.remote(keys, false));
        }
        Fragment.Remote query = group.size() == 1 ? queries.get(0) : union(group, queries, source.renderer());
        source.read(query, (rows, ignoredHints) -> {
            warnings.addAll(ignoredHints);
            long[] counts = engine.load(rows, group, source.access().values());
            for (int i = 0; i < group.size(); i++) {
                printer.noteRows(group.get(i), filters.get(i), counts[i], scope.elapsedNanos());
            }
            return LongStream.of(counts).sum();
        });
    }

    private List<Expr> keyFilters(Fragment fragment, Set<Fragment> loaded) throws SQLException {
        List<Expr> filters = new ArrayList<>();
        for (DynamicFilter link : plan.keysFor(fragment)) {
            List<String> keys = loaded.contains(link.source()) ? engine.texts(link.keysQuery()) : null;
            if (keys != null) {
                link.keys().filter(keys, Meaning.OF_THE_TREE).ifPresent(filters::add);
            }
        }
        return filters;
    }

    /** Each row has its fragment's number, and NULL in the columns of all the others. */
    private static Fragment.Remote union(List<Fragment> group, List<Fragment.Remote> queries, Renderer renderer) {
        Map<String, Hints> hints = new HashMap<>();
        StringJoiner union = new StringJoiner(" UNION ALL ");
        for (int part = 0; part < group.size(); part++) {
            StringJoiner columns = new StringJoiner(
                    ", ", "SELECT ", " FROM (" + queries.get(part).sql() + ") part");
            hints.putAll(queries.get(part).hints());
            columns.add(String.valueOf(part));
            for (int other = 0; other < group.size(); other++) {
                List<Type> types = group.get(other).types();
                for (int column = 0; column < types.size(); column++) {
                    columns.add(other == part ? "c" + column : renderer.nullOf(types.get(column)));
                }
            }
            union.add(columns.toString());
        }
        return new Fragment.Remote(union.toString(), hints);
    }
}
