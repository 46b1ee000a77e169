package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.report.Bar;
import io.braid.testkit.Engine;
import io.braid.testkit.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/** Scans in a PostgreSQL database that has many partitions. */
final class PartitionBenchmark {
    private static final String DATABASE = "braid_bench_partitions";
    private static final String ROWS = "SELECT i, i * 7, 'Row ' || i FROM generate_series(1, %d) i";

    private PartitionBenchmark() {}

    static void run(BenchmarkContext context, Dataset hits) throws Exception {
        Server server = context.server(Engine.POSTGRES);
        server.dropDatabase(DATABASE);
        Dataset data = hits.at(server.createDatabase(DATABASE));
        try (Connection connection = data.stock();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE plain (id int, n bigint, note text); INSERT INTO plain " + ROWS.formatted(60_000));
            partition(statement, "unrelated", 1_000, 0);
            scan(context, data, "plain", "scan of 60,000 rows beside 1,000 partitions");
            for (int rows : List.of(200_000, 2_000_000)) {
                partition(statement, "divided_" + rows, 2_000, rows);
                scan(
                        context,
                        data,
                        "divided_" + rows,
                        String.format(Locale.ROOT, "scan of %,d rows in 2,000 partitions", rows));
            }
        } finally {
            server.dropDatabase(DATABASE);
        }
    }

    private static void partition(Statement statement, String table, int partitions, int rows) throws SQLException {
        int size = Math.max(1, rows / partitions);
        statement.execute("CREATE TABLE " + table + " (id int, n bigint, note text) PARTITION BY RANGE (id)");
        for (int i = 0; i < partitions; i++) {
            statement.execute("CREATE TABLE %1$s_%2$d PARTITION OF %1$s FOR VALUES FROM (%3$d) TO (%4$d)"
                    .formatted(table, i, i * size + 1, (i + 1) * size + 1));
        }
        statement.execute("INSERT INTO " + table + " " + ROWS.formatted(rows));
        statement.execute("VACUUM ANALYZE");
    }

    private static void scan(BenchmarkContext context, Dataset data, String table, String work) throws Exception {
        AnyQuery query = new AnyQuery("SELECT * FROM " + table);
        StockAndBraid.overSameRows(context.race(), data, query::read, query::read)
                .judge(context.report(), work, Bar.atMostAsLong(1.5).withGoal(1));
    }
}
