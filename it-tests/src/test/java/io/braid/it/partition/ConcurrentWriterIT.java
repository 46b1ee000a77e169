package io.braid.it.partition;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;

/** A writer moves rows between partitions by negating their ids. The notes stay, so each read must find them all once. */
class ConcurrentWriterIT {
    private static final int ROWS = 2_000;
    private static final String BY_KEY = """
            SELECT note FROM orders WITH ('numPartitions' 16, 'partitionColumn' 'id', 'lowerBound' -2000, 'upperBound' 2000)""";
    private static final String AUTOMATIC = "SELECT note FROM orders";

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @OnServers
    void noReadLosesOrDoublesARowThatMoves(Target target) throws Exception {
        try (Database database = Orders.in(target, ROWS)) {
            List<String> notes = Outcome.of(database.stock(), AUTOMATIC).sortedRows();
            Connection braid = database.braid("braid.threshold", "0", "braid.snapshot", "lock");
            AtomicBoolean reading = new AtomicBoolean(true);
            Future<Integer> moves = threads.submit(() -> moveRows(database.stock(), reading));

            try {
                for (int run = 0; run < 20; run++) {
                    Outcome outcome = Outcome.of(braid, run % 2 == 0 || !target.splitsUnasked() ? BY_KEY : AUTOMATIC);

                    assertThat(outcome.sortedRows()).as(outcome.plan()).isEqualTo(notes);
                    outcome.assertRan("one snapshot");
                }
            } finally {
                reading.set(false);
            }
            assertThat(moves.get()).isGreaterThan(5);
        }
    }

    @OnServers
    void norOneThatATransactionHadMovedBeforeTheReadAndCommitsDuringIt(Target target) throws Exception {
        try (Database database = Orders.in(target, ROWS)) {
            Connection writer = database.stock();
            List<String> notes = Outcome.of(writer, AUTOMATIC).sortedRows();
            Connection braid = database.braid();
            writer.setAutoCommit(false);

            for (int delayMillis = 0; delayMillis < 60; delayMillis += 4) {
                Sql.execute(writer, "UPDATE orders SET id = -id WHERE MOD(id, 10) = 0");
                Future<Outcome> read = threads.submit(() -> Outcome.of(braid, BY_KEY));
                Thread.sleep(delayMillis);
                writer.commit();

                assertThat(read.get().sortedRows()).as(read.get().plan()).isEqualTo(notes);
                read.get().assertRan("one snapshot");
            }
        }
    }

    private static int moveRows(Connection writer, AtomicBoolean reading) throws SQLException {
        Random random = new Random(1);
        int moves = 0;
        for (; reading.get(); moves++) {
            Sql.execute(writer, "UPDATE orders SET id = -id WHERE MOD(ABS(id), 100) = " + random.nextInt(100));
        }
        return moves;
    }
}
