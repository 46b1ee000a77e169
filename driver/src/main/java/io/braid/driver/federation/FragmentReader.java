package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.scan.Rows;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Closer;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyFilters;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.Reads;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.hint.Hints;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Reads a plan's fragments for whoever finishes it: each source as of one moment, and each fragment with the join keys that it can use. */
final class FragmentReader {
    private final Reads plan;
    private final Sink sink;
    private final FederatedStatement statement;
    private final FederationPrinter printer;
    private final Map<Catalog, List<Fragment>> bySource;
    private final Set<Fragment> done = new HashSet<>();
    private final Map<Fragment, KeyFilters> filters = new HashMap<>();
    private final List<AutoCloseable> snapshots = new ArrayList<>();
    // The sources that hold one snapshot for any number of queries.
    private final Set<Catalog> heldStill = new HashSet<>();
    // The sources that can give a snapshot only to a single query.
    private final Set<Catalog> readAsUnion = new HashSet<>();

    /** Whoever finishes the statement. */
    interface Sink {
        /** Takes the rows of some fragments, and counts them. With several, the first column says whose each row is. */
        long[] load(List<Fragment> fragments, Feed feed) throws SQLException;

        /** Whether it can take several at once. */
        boolean takesUnions();

        /** The keys that it has for a link; empty if they are too many, or are not known. */
        Optional<List<String>> keys(KeyLink link) throws SQLException;

        /** By which keys equal the values of a fragment. */
        Meaning meaning() throws SQLException;

        /** The link's target is being asked for only these keys. */
        default void noteSent(KeyLink link, List<String> keys) throws SQLException {}
    }

    /** Runs one or more queries, and has each one's rows taken. */
    interface Feed {
        void into(Loader loader) throws SQLException;
    }

    /** Takes a query's rows, and counts them. */
    interface Loader {
        long add(Rows rows, ValueReader values) throws SQLException;
    }

    /** A catalog's table was replaced just as it was to be read with others. */
    static final class Reloaded extends SQLTransientException {
        private static final long serialVersionUID = 1;

        Reloaded(Catalog catalog) {
            super(
                    "The tables of " + catalog.name()
                            + " cannot be read as of one moment, as one of them was being replaced. Run the statement again.",
                    SqlState.SERIALIZATION_FAILURE.code());
        }
    }

    FragmentReader(Reads plan, Sink sink, FederatedStatement statement, FederationPrinter printer) {
        this.plan = plan;
        this.sink = sink;
        this.statement = statement;
        this.printer = printer;
        this.bySource = plan.fragments().stream()
                .collect(Collectors.groupingBy(Fragment::catalog, LinkedHashMap::new, Collectors.toList()));
    }

    void readAll() throws SQLException {
        try (Closer held = new Closer()) {
            held.add(() -> Resources.closeAll(snapshots));
            for (Map.Entry<Catalog, List<Fragment>> source : bySource.entrySet()) {
                List<Fragment> fragments = source.getValue();
                if (!isRecalledAlone(fragments.get(0)) && !holdSnapshot(fragments) && fragments.size() > 1) {
                    if (!sink.takesUnions()) {
                        throw new Reloaded(source.getKey());
                    }
                    readAsUnion.add(source.getKey());
                }
            }
            for (List<Fragment> ready = ready(); !ready.isEmpty(); ready = ready()) {
                // The own source cannot be started ahead, so it goes first while the catalogs work.
                Fragment next = ready.stream()
                        .filter(fragment ->
                                fragment.catalog().name() == null && !readAsUnion.contains(fragment.catalog()))
                        .findFirst()
                        .orElse(ready.get(0));
                for (Fragment other : ready) {
                    if (!other.equals(next)) {
                        startAhead(other);
                    }
                }
                read(
                        readAsUnion.contains(next.catalog())
                                ? requireNonNull(bySource.get(next.catalog()))
                                : List.of(next));
            }
            for (Catalog source : bySource.keySet()) {
                ((FragmentSource) source).requireSameTypes();
            }
        }
    }

    /** Each source's next fragment, if it has all the keys that it is to get. The plan's next one always has. */
    private List<Fragment> ready() {
        Set<Catalog> seen = new HashSet<>();
        return plan.fragments().stream()
                .filter(fragment -> !done.contains(fragment) && seen.add(fragment.catalog()))
                .filter(fragment -> plan.linksTo(fragment).stream().allMatch(this::hasKeys))
                .toList();
    }

    private boolean hasKeys(KeyLink link) {
        return !(link.source() instanceof KeyLink.FragmentKeys column) || done.contains(column.fragment());
    }

    private void startAhead(Fragment fragment) throws SQLException {
        FragmentSource source = sourceOf(fragment);
        if (!readAsUnion.contains(source) && !source.isAhead()) {
            List<Fragment.Remote> queries = filters(fragment).queries();
            if (queries.size() == 1) {
                source.startAhead(queries.get(0));
            }
        }
    }

    private void read(List<Fragment> group) throws SQLException {
        Fragment first = group.get(0);
        FragmentSource source = sourceOf(first);
        List<Fragment.Remote> queries = group.size() == 1 ? batches(first) : List.of(union(group));
        long[] counts = sink.load(group, loader -> {
            FragmentSource.Consumer consumer = (rows, ignoredHints) -> {
                statement.warnings().addAll(ignoredHints);
                return loader.add(rows, source.values());
            };
            if (isRecalledAlone(first) && queries.size() == 1) {
                if (source.readAtOnce(queries.get(0), consumer)) {
                    return;
                }
                holdSnapshot(group);
            }
            for (Fragment.Remote query : queries) {
                source.read(query, consumer);
            }
        });
        for (int i = 0; i < group.size(); i++) {
            printer.noteRows(
                    group.get(i),
                    filters(group.get(i)).shown(),
                    counts[i],
                    statement.scope().elapsedNanos());
        }
        done.addAll(group);
    }

    /** Whether it is its source's only fragment, and was small when the statement last ran. */
    private boolean isRecalledAlone(Fragment fragment) {
        return sourceOf(fragment).hasRecalled() && List.of(fragment).equals(bySource.get(fragment.catalog()));
    }

    /** False if only a single query can be given a snapshot. */
    private boolean holdSnapshot(List<Fragment> fragments) throws SQLException {
        FragmentSource source = sourceOf(fragments.get(0));
        List<Sql> queries = new ArrayList<>();
        for (Fragment fragment : fragments) {
            queries.add(Sql.of(fragment.remote(List.of(), false).sql()));
        }
        AutoCloseable snapshot = source.holdSnapshot(queries);
        if (snapshot != null) {
            snapshots.add(snapshot);
            if (fragments.size() > 1) {
                heldStill.add(source);
            }
            // A query that was started ahead must be gone before the connection is used to end the snapshot.
            snapshots.add(0, source::stopAhead);
        }
        return snapshot != null;
    }

    /** The queries for a fragment: one for each batch of keys, if they can be given one snapshot. */
    private List<Fragment.Remote> batches(Fragment fragment) throws SQLException {
        List<Fragment.Remote> queries = filters(fragment).queries();
        return queries.size() == 1
                        || heldStill.contains(fragment.catalog())
                        || holdSnapshot(List.of(fragment, fragment))
                ? queries
                : List.of(fragment.remote(filters(fragment).single(), false));
    }

    private KeyFilters filters(Fragment fragment) throws SQLException {
        KeyFilters found = filters.get(fragment);
        if (found == null) {
            found = new KeyFilters(fragment);
            for (KeyLink link : plan.linksTo(fragment)) {
                Optional<List<String>> keys = hasKeys(link) ? sink.keys(link) : Optional.empty();
                if (keys.isPresent() && found.add(link.keys(), keys.get(), sink.meaning())) {
                    sink.noteSent(link, keys.get());
                }
            }
            filters.put(fragment, found);
        }
        return found;
    }

    /** One statement is the only way to one snapshot under {@code READ COMMITTED}. Each row has its fragment's number, and NULL in the columns of the others. */
    private Fragment.Remote union(List<Fragment> group) throws SQLException {
        Renderer renderer = group.get(0).catalog().renderer();
        Map<String, Hints> hints = new HashMap<>();
        StringJoiner union = new StringJoiner(" UNION ALL ");
        for (Fragment part : group) {
            Fragment.Remote query = part.remote(filters(part).single(), false);
            StringJoiner columns = new StringJoiner(", ", "SELECT ", " FROM (" + query.sql() + ") part");
            hints.putAll(query.hints());
            columns.add(String.valueOf(group.indexOf(part)));
            for (Fragment other : group) {
                List<Type> types = other.types();
                for (int column = 0; column < types.size(); column++) {
                    columns.add(other.equals(part) ? "c" + column : renderer.nullOf(types.get(column)));
                }
            }
            union.add(columns.toString());
        }
        return new Fragment.Remote(union.toString(), hints);
    }

    private static FragmentSource sourceOf(Fragment fragment) {
        return (FragmentSource) fragment.catalog();
    }
}
