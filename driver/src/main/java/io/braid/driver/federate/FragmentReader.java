package io.braid.driver.federate;

import static java.util.Objects.requireNonNull;

import io.braid.driver.source.Watch;
import io.braid.driver.support.Resources;
import io.braid.rewriter.explain.FederationPrinter;
import io.braid.rewriter.federate.model.Catalog;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.split.Federation;
import io.braid.rewriter.federate.split.Fragment;
import io.braid.rewriter.federate.split.KeyLink;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Reads a plan's fragments into DuckDB, each source as of one moment, sending each fragment the keys that it can use. */
record FragmentReader(Federation plan, DuckDb duck, Watch watch, FederationPrinter printer, List<String> warnings) {
    private static final int MYSQL_OUT_OF_RANGE = 1690;

    /** Without {@code rows}, the tables are made but left empty. */
    void readAll(boolean rows) throws SQLException {
        for (Fragment fragment : plan.fragments()) {
            duck.createTable(fragment);
        }
        if (!rows) {
            return;
        }
        Map<Catalog, List<Fragment>> bySource =
                plan.fragments().stream().collect(Collectors.groupingBy(Fragment::catalog));
        Set<Catalog> readAtOnce = new HashSet<>();
        List<AutoCloseable> snapshots = new ArrayList<>();
        try (Closer held = () -> Resources.closeAll(snapshots)) {
            for (Map.Entry<Catalog, List<Fragment>> source : bySource.entrySet()) {
                List<Sql> queries = new ArrayList<>();
                for (Fragment fragment : source.getValue()) {
                    queries.add(Sql.of(fragment.sqlWithoutHints()));
                }
                AutoCloseable snapshot = ((Attachment) source.getKey()).holdSnapshot(queries);
                if (snapshot == null) {
                    readAtOnce.add(source.getKey());
                } else {
                    snapshots.add(snapshot);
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
                ((Attachment) source).requireSameTypes();
            }
        }
    }

    private interface Closer extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Several fragments go as one statement, which is the only way to one snapshot under {@code READ COMMITTED}. */
    private void read(List<Fragment> group, Set<Fragment> loaded) throws SQLException {
        Attachment source = (Attachment) group.get(0).catalog();
        List<String> queries = new ArrayList<>();
        for (Fragment fragment : group) {
            queries.add(fragment.sql(keyFilters(fragment, loaded)));
        }
        String sql = group.size() == 1 ? queries.get(0) : union(group, queries, source.engine());
        try (Statement statement = source.connection().createStatement()) {

            statement.setFetchSize(source.dialect().defaultFetchSize());
            ResultSet rows = watch.run(statement, () -> statement.executeQuery(sql));
            for (SQLWarning warning = statement.getWarnings();
                    warning != null && "01000".equals(warning.getSQLState());
                    warning = warning.getNextWarning()) {
                warnings.add(warning.getMessage());
            }
            long[] counts =
                    watch.during(statement::cancel, () -> DuckDbLoader.load(duck, rows, group, source.engine()));
            for (int i = 0; i < group.size(); i++) {
                printer.noteRead(group.get(i), queries.get(i), counts[i], watch.elapsedNanos());
            }
        } catch (SQLException e) {
            // Connector/J reports an overflow as a truncation.
            boolean overflow = source.engine() == Engine.MYSQL && e.getErrorCode() == MYSQL_OUT_OF_RANGE;
            throw overflow ? new SQLDataException(e.getMessage(), "22003", e) : e;
        }
    }

    private List<Expr> keyFilters(Fragment fragment, Set<Fragment> loaded) throws SQLException {
        List<Expr> filters = new ArrayList<>();
        for (KeyLink link : plan.keysFor(fragment)) {
            List<String> keys = loaded.contains(link.source()) ? duck.texts(link.keysQuery()) : null;
            if (keys != null && link.isWorthSending(keys)) {
                filters.add(link.filter(keys));
            }
        }
        return filters;
    }

    /** Each row has its fragment's number, and NULL in the columns of all the others. */
    private static String union(List<Fragment> group, List<String> queries, Engine engine) {
        StringJoiner union = new StringJoiner(" UNION ALL ");
        for (int part = 0; part < group.size(); part++) {
            StringJoiner columns = new StringJoiner(", ", "SELECT ", " FROM (" + queries.get(part) + ") part");
            columns.add(String.valueOf(part));
            for (int other = 0; other < group.size(); other++) {
                List<Type> types = group.get(other).types();
                for (int column = 0; column < types.size(); column++) {
                    columns.add(
                            other == part
                                    ? "c" + column
                                    : engine == Engine.POSTGRES
                                            ? "NULL::" + types.get(column).inPostgres()
                                            : "NULL");
                }
            }
            union.add(columns.toString());
        }
        return union.toString();
    }
}
