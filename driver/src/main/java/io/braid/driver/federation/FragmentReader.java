package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.split.DynamicFilter;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.federation.split.KeyFilters;
import io.braid.rewriter.sql.hint.Hints;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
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
                if (!snapshots.hold((FragmentSource) source.getKey(), queries)) {
                    readAtOnce.add(source.getKey());
                }
            }
            Set<Fragment> done = new HashSet<>();
            Map<Fragment, KeyFilters> filters = new HashMap<>();
            for (List<Fragment> ready = ready(done); !ready.isEmpty(); ready = ready(done)) {
                // The own source cannot be started ahead, so it goes first while the catalogs work.
                Fragment next = ready.stream()
                        .filter(fragment ->
                                fragment.catalog().name() == null && !readAtOnce.contains(fragment.catalog()))
                        .findFirst()
                        .orElse(ready.get(0));
                for (Fragment other : ready) {
                    FragmentSource source = (FragmentSource) other.catalog();
                    if (!other.equals(next) && !readAtOnce.contains(source) && !source.isAhead()) {
                        List<Fragment.Remote> queries =
                                keyFilters(other, done, filters).queries();
                        if (queries.size() == 1) {
                            source.startAhead(queries.get(0));
                        }
                    }
                }
                List<Fragment> group = readAtOnce.contains(next.catalog())
                        ? requireNonNull(bySource.get(next.catalog()))
                        : List.of(next);
                read(group, done, filters, snapshots);
                done.addAll(group);
            }
            for (Catalog source : bySource.keySet()) {
                ((FragmentSource) source).requireSameTypes();
            }
        }
    }

    /** Each source's next fragment, if it has all the keys that it is to get. The plan's next one always has. */
    private List<Fragment> ready(Set<Fragment> done) {
        Set<Catalog> seen = new HashSet<>();
        return plan.fragments().stream()
                .filter(fragment -> !done.contains(fragment) && seen.add(fragment.catalog()))
                .filter(fragment -> plan.keysFor(fragment).stream().allMatch(link -> done.contains(link.source())))
                .toList();
    }

    /** Several fragments go as one statement, which is the only way to one snapshot under {@code READ COMMITTED}. */
    private void read(List<Fragment> group, Set<Fragment> loaded, Map<Fragment, KeyFilters> known, Snapshots snapshots)
            throws SQLException {
        FragmentSource source = (FragmentSource) group.get(0).catalog();
        List<Fragment.Remote> parts = new ArrayList<>();
        for (Fragment fragment : group) {
            parts.add(fragment.remote(keyFilters(fragment, loaded, known).single(), false));
        }
        long[] counts = new long[group.size()];
        for (Fragment.Remote query : group.size() == 1
                ? snapshots.queries(group.get(0), keyFilters(group.get(0), loaded, known))
                : List.of(union(group, parts, source.renderer()))) {
            source.read(query, (rows, ignoredHints) -> {
                warnings.addAll(ignoredHints);
                long[] added = engine.load(rows, group, source.values());
                Arrays.setAll(counts, i -> counts[i] + added[i]);
                return LongStream.of(added).sum();
            });
        }
        for (int i = 0; i < group.size(); i++) {
            printer.noteRows(
                    group.get(i), keyFilters(group.get(i), loaded, known).shown(), counts[i], scope.elapsedNanos());
        }
    }

    private KeyFilters keyFilters(Fragment fragment, Set<Fragment> loaded, Map<Fragment, KeyFilters> known)
            throws SQLException {
        KeyFilters filters = known.get(fragment);
        if (filters == null) {
            filters = new KeyFilters(fragment);
            for (DynamicFilter link : plan.keysFor(fragment)) {
                List<String> keys = loaded.contains(link.source()) ? engine.texts(link.keysQuery()) : null;
                if (keys != null && !keys.contains(null)) {
                    filters.add(link.keys(), keys, Meaning.OF_THE_TREE);
                }
            }
            known.put(fragment, filters);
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
