package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Measurement;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A writer that keeps moving a byte from one row of MySQL's {@code hits} to another and back, and an account that may only read. */
final class BusyTable implements AutoCloseable {
    private static final String READER = "braid_bench_reader";
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final Dataset data;
    private final String password = UUID.randomUUID().toString();
    private final FutureTask<Long> writer = new FutureTask<>(this::write);
    private final long startedNanos = System.nanoTime();
    private final AtomicLong commits = new AtomicLong();
    private volatile boolean isClosed;

    private BusyTable(Dataset data) {
        this.data = data;
    }

    static BusyTable start(Dataset data) throws SQLException {
        BusyTable busy = new BusyTable(data);
        busy.execute("DROP USER IF EXISTS " + READER);
        busy.execute("CREATE USER " + READER + " IDENTIFIED BY '" + busy.password + "'");
        busy.execute("GRANT SELECT ON hits TO " + READER);
        new Thread(busy.writer).start();
        return busy;
    }

    /** Its checksum is the same for every snapshot, and differs if a move is seen by half. */
    static Measurement scan(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return Measurement.reading(
                    () -> statement.executeQuery(Query.SCAN.sql()),
                    row -> row.getInt(3)
                            + Query.hashHit(
                                    row.getLong(1),
                                    row.getLong(2),
                                    0,
                                    row.getTimestamp(4).getTime(),
                                    row.getBigDecimal(5),
                                    row.getString(6)));
        }
    }

    Dataset forReader() {
        JdbcUrl url = data.url();
        String login = url.parameters()
                .replaceFirst("\\buser=[^&]*", "user=" + READER)
                .replaceFirst("\\bpassword=[^&]*", "password=" + password);
        return data.at(new JdbcUrl(url.scheme(), url.host(), url.port(), url.database(), login));
    }

    long commitsPerSecond() {
        return Math.round(commits.get() * 1e9 / (System.nanoTime() - startedNanos));
    }

    @Override
    public void close() throws SQLException, ExecutionException, InterruptedException {
        isClosed = true;
        writer.get();
        execute("DROP USER " + READER);
    }

    private long write() throws SQLException {
        Random random = new Random(1);
        try (Connection connection = data.stock();
                PreparedStatement move = connection.prepareStatement(
                        "UPDATE hits SET bytes = bytes + IF(id = ?, 1, -1) WHERE id IN (?, ?)")) {
            while (!isClosed) {
                long first = 1 + random.nextLong(data.rows() / 2);
                move.setLong(2, first);
                move.setLong(3, data.rows() + 1 - first);
                for (long gainer : new long[] {first, data.rows() + 1 - first}) {
                    move.setLong(1, gainer);
                    move.executeUpdate();
                    commits.incrementAndGet();
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
            }
        }
        return commits.get();
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = data.stock();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
