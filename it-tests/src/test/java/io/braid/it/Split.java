package io.braid.it;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs queries across two databases with each {@code braid.joinAt}, and compares each with the same query on one database that has all the tables. */
public final class Split {
    private static final String REFUSED = "refused by name";

    private final Connection stock;
    private final Map<String, Connection> connections = new LinkedHashMap<>();
    private final Tally tally;
    private boolean triesEveryWay = System.getProperty("corpus.every") != null;
    private String mayBeRefused = "";
    private int queries;

    /** The other database is the catalog {@code other}. With a threshold of 0, the server gets temporary tables. */
    public Split(Database own, Database other, Tally tally, String... session) throws SQLException {
        this.stock = own.stock();
        this.tally = tally;
        Sql.execute(stock, session);
        for (String joinAt : List.of("auto", "server", "local")) {
            connections.put(
                    joinAt,
                    own.braid(
                            "braid.joinAt",
                            joinAt,
                            "braid.threshold",
                            joinAt.equals("auto") ? "50000" : "0",
                            "braid.catalog.other.url",
                            other.url()));
            Sql.execute(connections.get(joinAt), session);
        }
    }

    public Split inEveryWay() {
        triesEveryWay = true;
        return this;
    }

    /** Lets any way refuse a query for a column whose name begins so. */
    public Split allowingRefusalsOf(String prefix) {
        mayBeRefused = "." + prefix;
        return this;
    }

    public Connection stock() {
        return stock;
    }

    /** Unless {@code -Dcorpus.every} is given, the two forced ways take turns. Returns the first difference. */
    public Optional<String> compare(String sql, String split) {
        Answer expected = Answer.of(stock, sql);
        List<String> ways = triesEveryWay
                ? List.copyOf(connections.keySet())
                : List.of("auto", queries++ % 2 == 0 ? "server" : "local");
        for (String joinAt : ways) {
            Connection braid = connections.get(joinAt);
            Answer actual = Answer.of(braid, split);
            if (joinAt.equals("local")
                    && (actual.error() instanceof SQLFeatureNotSupportedException
                            || actual.summary().contains("cannot cross databases"))) {
                tally.count("local: " + REFUSED);
                continue;
            }
            if (!mayBeRefused.isEmpty()
                    && actual.error() instanceof SQLFeatureNotSupportedException
                    && actual.summary().contains(mayBeRefused)) {
                tally.count(joinAt + ": " + REFUSED);
                continue;
            }
            // Which rows an expression is tried on is left open, and so is whether one that fails on some row is met.
            boolean isSpared = expected.failed()
                    && String.valueOf(expected.error().getSQLState()).startsWith("22")
                    && !actual.failed();
            Optional<String> difference = isSpared
                    ? Optional.empty()
                    : actual.differenceFromCopy(expected, false)
                            .or(() -> Answer.differenceInOrder(
                                    stock,
                                    sql,
                                    braid,
                                    split,
                                    expected,
                                    actual,
                                    (a, b) -> a.differenceFromCopy(b, true)));
            if (difference.isPresent()) {
                tally.fault(joinAt + ": " + split, difference.get() + "\n" + actual.plan());
                return difference;
            }
            tally.count(joinAt + ": " + (expected.failed() ? "rejected by the server" : actual.way()));
        }
        return Optional.empty();
    }

    /** Checks that none went wrong, and that each way has come up. */
    public static void conclude(Tally tally) {
        tally.conclude("auto: shipped", "server: shipped", "local: federated");
    }
}
