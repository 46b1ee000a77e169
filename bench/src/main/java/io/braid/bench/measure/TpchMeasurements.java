package io.braid.bench.measure;

import io.braid.testkit.Tpch;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** In a {@link ChildJvm}: each lap runs the next query of TPC-H. The child's first URL is PostgreSQL's, its second MySQL's. */
public record TpchMeasurements(Tpch.Split split) {
    /** A query is given up after this, which then counts as its time. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    public interface Runner {
        Checksum run(String sql) throws Exception;
    }

    /** Takes the split's name. */
    public static TpchMeasurements of(String[] arguments) {
        return new TpchMeasurements(Tpch.Split.valueOf(arguments[0]));
    }

    public boolean isInMysql(String table) {
        return split.inMysql().contains(table);
    }

    /** Serves laps, after one small query that is not timed. A query that was given up may still run, so this halts the JVM at the end. */
    public void serve(UnaryOperator<String> qualified, Duration patience, Runner runner) throws Exception {
        runner.run("SELECT n_name, COUNT(*) FROM " + qualified.apply("nation") + ", " + qualified.apply("region") + ", "
                + qualified.apply("supplier")
                + " WHERE n_regionkey = r_regionkey AND s_nationkey = n_nationkey GROUP BY n_name");
        AtomicInteger next = new AtomicInteger();
        ChildJvm.serve(() -> {
            String sql = Tpch.query(next.getAndIncrement() % Tpch.QUERIES + 1, qualified);
            FutureTask<Measurement> lap = new FutureTask<>(() -> Measurement.timing(() -> runner.run(sql)));
            new Thread(lap).start();
            try {
                return lap.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                return new Measurement(patience, patience, Checksum.EMPTY);
            }
        });
        Runtime.getRuntime().halt(0);
    }

    public static Checksum read(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return Measurement.reading(
                            () -> statement.executeQuery(sql),
                            row -> Checksum.mix(0, Tpch.row(row).hashCode()))
                    .checksum();
        }
    }
}
