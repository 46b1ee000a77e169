package io.braid.driver.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuffer;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.DriverQuirks;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.RowStream;
import io.braid.driver.support.Warnings;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.JoinAt;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Comments;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(10)
class WorkersTest {
    private static final Settings SETTINGS =
            new Settings(0, SnapshotMode.AUTO, 1 << 30, 1 << 30, 2, 0, JoinAt.AUTO, Map.of(), Set.of());

    private final Queue<Boolean> releases = new ConcurrentLinkedQueue<>();
    private final PageBuffer buffer = new PageBuffer(1 << 20, SETTINGS, PageBuffer.WhenIdle.WAIT);

    @Test
    void everyPartIsReadOnceAndEveryConnectionGoesBack() throws Exception {
        Workers workers = start("100", "0", "3", "70000", "1");

        assertThat(rows(5)).isEqualTo(70_104);
        assertThat(workers.released().get()).isTrue();
        assertThat(releases).containsExactly(true, true);
    }

    @Test
    void aPartThatFailsFailsTheResult() throws Exception {
        Workers workers = start("100", "broken", "100");

        assertThatThrownBy(() -> rows(3)).hasMessageContaining("broken");
        assertThat(workers.released().get()).isFalse();
        assertThat(releases).containsExactly(false, false);
    }

    @Test
    void stoppingEndsPartsThatWouldNot() throws Exception {
        Workers workers = start("" + Long.MAX_VALUE, "" + Long.MAX_VALUE, "1");
        workers.stop(new SQLException("closed"), false);

        assertThat(releases).containsExactly(false, false);
        assertThat((Throwable) workers.failure()).isNull();
        assertThatThrownBy(() -> rows(3)).hasMessage("closed");
    }

    @AfterEach
    void closeBuffer() throws SQLException {
        buffer.close();
    }

    /** Starts two readers. The text of each part is the number of its rows. */
    private Workers start(String... parts) {
        Split split = new Split(
                "", Stream.of(parts).map(Sql::of).toList(), Split.Order.ANY, true, SnapshotMode.NONE, List.of(), false);
        List<ReaderGroup.Reader> readers = Stream.generate(() -> new ReaderGroup.Reader(new Counter(), releases::add))
                .limit(2)
                .toList();
        ReadContext context = new ReadContext(
                null, RemoteQuery.Bindings.NONE, null, SETTINGS, Fetch.ANY, new Warnings(), Comments.NONE);
        Workers workers = new Workers(
                new Jobs(List.of(new Plan.Scan(Sql.of(""), 0, 0, null, split))),
                new ReaderGroup(readers, false, true, Optional::empty),
                buffer,
                new QueryCanceller(null, false),
                context);
        workers.start();
        return workers;
    }

    private long rows(int jobs) throws Exception {
        long rows = 0;
        while (buffer.await(0, jobs, TimeUnit.SECONDS.toNanos(5))) {
            Page page = buffer.take();
            if (page == null) {
                break;
            }
            rows += page.rows();
        }
        return rows;
    }

    /** A driver whose queries give as many empty rows as their text says. */
    private static final class Counter implements CopyingVendor {
        @Override
        public RowStream stream(RemoteQuery query, FetchLimits limits) {
            AtomicLong left = new AtomicLong(Long.parseLong(query.sql().text()));
            return new RowStream() {
                @Override
                public RowFormat format() {
                    return user -> null;
                }

                @Override
                public boolean copyNext(PageBuilder page) {
                    if (left.getAndDecrement() <= 0) {
                        return false;
                    }
                    page.addCell(null);
                    page.endRow();
                    return true;
                }

                @Override
                public SQLWarning warnings() {
                    return null;
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public void interrupt(Map<CopyingVendor, Sql> running, ConnectionFactory factory) {}

        @Override
        public CancellationScope.Stops stops() {
            return CancellationScope.Stops.standard(SqlState.QUERY_CANCELED);
        }

        @Override
        public long serverId() {
            return 0;
        }

        @Override
        public boolean decodesSample() {
            return true;
        }

        @Override
        public Connection connection() {
            return null;
        }

        @Override
        public DriverQuirks quirks() {
            return DriverQuirks.USUAL;
        }

        @Override
        public Transaction transaction() {
            return Transaction.NONE;
        }

        @Override
        public boolean backslashEscapes() {
            return false;
        }

        @Override
        public Fetch fetch(Statement statement) {
            return Fetch.ANY;
        }
    }
}
