package io.braid.cli;

import static java.util.Objects.requireNonNull;

import io.braid.driver.jdbc.BraidConnection;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import java.io.IOException;
import java.io.Writer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;

/** Runs a query through Braid and then with the stock driver, which so gets any benefit of the server's warm cache. */
record Comparison(Login login, int timeoutSeconds) {
    private static final int MOST_LAPS = 3;
    // From here on, the time that Java takes to warm up is a small part of a run.
    private static final double LONG_RUN_SECONDS = 15;

    /** Reports to {@code out}, and returns whether the rows agree. */
    boolean run(Connection braid, String sql, Writer out) throws SQLException, IOException {
        String plain = withoutHints(braid, sql);
        Fingerprint through = measure("Braid", braid, sql, out);
        Fingerprint stock;
        try (Connection connection = login.connect(false)) {
            stock = measure("Stock driver", connection, plain, out);
        }
        boolean agree = through.columns().equals(stock.columns())
                && through.rows() == stock.rows()
                && through.roundedRowSet() == stock.roundedRowSet();
        out.write(agree ? agreement(through, stock) : disagreement(through, stock));
        return agree;
    }

    private Fingerprint measure(String name, Connection connection, String sql, Writer out)
            throws SQLException, IOException {
        Fingerprint fingerprint;
        try (Job job = new Job(connection, timeoutSeconds)) {
            fingerprint = Fingerprint.of(job, requireNonNull(job.execute(sql)));
        }
        double spent = fingerprint.seconds();
        for (int lap = 0; lap < MOST_LAPS && spent < LONG_RUN_SECONDS; lap++) {
            double seconds = read(connection, sql);
            spent += seconds;
            fingerprint = fingerprint.within(seconds);
        }
        out.write(String.format(
                Locale.ROOT, "%-12s %,14d rows %10.2f s\n", name, fingerprint.rows(), fingerprint.seconds()));
        out.flush();
        return fingerprint;
    }

    /** Reads each value as a program would, and does nothing with it. */
    private double read(Connection connection, String sql) throws SQLException {
        try (Job job = new Job(connection, timeoutSeconds)) {
            ResultSet result = requireNonNull(job.execute(sql));
            int columns = result.getMetaData().getColumnCount();
            while (job.next(result)) {
                for (int i = 1; i <= columns; i++) {
                    result.getString(i);
                }
            }
            return job.seconds();
        }
    }

    /** Refuses what could do harm by running again. */
    private static String withoutHints(Connection connection, String sql) throws SQLException {
        if (!connection.isWrapperFor(BraidConnection.class)) {
            throw new SQLException("--compare needs Braid, and braid.enabled is false.");
        }
        BraidConnection braid = connection.unwrap(BraidConnection.class);
        Query query = braid.session().read(sql, false).query();
        if (!query.isRead()
                || query.explain() != Query.Explain.NO
                || Traits.of(query.statement(), query.dialect()).sideEffect() != null) {
            throw new SQLException(
                    "--compare runs the statement at least twice, so it takes only a query with no side effects.");
        }
        if (braid.router().isFederated(query)) {
            throw new SQLException(
                    "--compare cannot check a query across databases, as the stock driver cannot run one.");
        }
        return query.text();
    }

    private static String agreement(Fingerprint through, Fingerprint stock) {
        return String.format(
                Locale.ROOT,
                "The rows agree%s, in %s order. Braid was %.2f times as fast.\n",
                through.rowSet() == stock.rowSet() ? "" : " but for the last digits of floats",
                through.order() == stock.order() ? "the same" : "another",
                stock.seconds() / through.seconds());
    }

    private static String disagreement(Fingerprint through, Fingerprint stock) {
        if (!through.columns().equals(stock.columns())) {
            return "The columns DIFFER: " + through.columns() + ", against " + stock.columns() + ".\n";
        }
        return """
                The rows DIFFER. Unless the data changed between the runs, or the query leaves its rows open
                (as with random(), now(), or LIMIT without ORDER BY), that is a fault in Braid. Please report it.
                """;
    }
}
