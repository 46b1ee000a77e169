package io.braid.driver.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.support.Threads;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import java.io.Reader;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The life of a copy, by a clock that the test moves. */
class CachedViewTest {
    private static final Duration AGE = Duration.ofMinutes(10);

    private final CancellationScope scope =
            new CancellationScope(0, CancellationScope.Stops.standard(SqlState.QUERY_CANCELED));
    private final Time time = new Time();
    private final List<Table> tables = new CopyOnWriteArrayList<>();
    private final CachedView view = new CachedView(AGE, time, this::load);
    private volatile Duration loadTime = Duration.ofSeconds(10);
    private volatile boolean fails;
    private volatile CompletableFuture<Boolean> mayEnd = CompletableFuture.completedFuture(true);

    @Test
    void statementsThatArriveTogetherShareOneLoad() throws SQLException {
        mayEnd = new CompletableFuture<>();
        List<CompletableFuture<Long>> tiles = Stream.generate(() -> Threads.async(Threads.executor("tile"), this::read))
                .limit(12)
                .toList();
        mayEnd.complete(true);

        for (CompletableFuture<Long> tile : tiles) {
            assertThat(Threads.join(tile)).isEqualTo(1);
        }
        assertThat(tables).hasSize(1);
        assertThat(view.status().orElseThrow().hits()).isEqualTo(12);
    }

    @Test
    void aCopyInUseIsRenewedBeforeItsAgeAndAnIdleOneIsDropped() throws SQLException {
        read();
        time.pass(Duration.ofMinutes(9));

        assertThat(tables).extracting(table -> table.isClosed).containsExactly(true, false);
        time.pass(Duration.ofMinutes(30));
        assertThat(tables).extracting(table -> table.isClosed).containsExactly(true, true);
        assertThat(view.status()).isEmpty();
    }

    @Test
    void aReplacedCopyLastsUntilItsReaderIsDone() throws SQLException {
        try (Copy old = view.open(scope)) {
            view.refresh(scope);

            assertThat(read()).isEqualTo(2);
            assertThat(old.contents().table().rows()).isEqualTo(1);
            assertThat(tables.get(0).isClosed).isFalse();
        }
        assertThat(tables.get(0).isClosed).isTrue();
    }

    @Test
    void aCopyIsNotServedPastItsAgeThoughNoAlarmHasRung() throws SQLException {
        read();
        time.now.addAndGet(AGE.toNanos());

        assertThat(read()).isEqualTo(2);
    }

    @Test
    void aLoadThatOutlastsTheAgeServesOnlyThoseWhoWaitedForIt() throws SQLException {
        loadTime = AGE.multipliedBy(2);

        assertThat(read()).isEqualTo(1);
        assertThat(read()).isGreaterThan(1);
    }

    @Test
    void aFailedRenewalKeepsTheCopyUntilItsAgeAndThenPauses() throws SQLException {
        read();
        fails = true;
        time.pass(Duration.ofMinutes(9));
        assertThat(read()).isEqualTo(1);

        time.pass(Duration.ofMinutes(2));
        assertThatThrownBy(this::read).hasMessage("down");
        fails = false;
        assertThatThrownBy(this::read).hasMessage("down");
        time.pass(Duration.ofMinutes(1));
        assertThat(read()).isEqualTo(2);
    }

    @Test
    void aCancelEndsTheWaitButNotTheLoad() throws SQLException {
        mayEnd = new CompletableFuture<>();
        scope.cancel();

        assertThatThrownBy(this::read).hasMessageContaining("cancelled");
        mayEnd.complete(true);
        time.pass(Duration.ZERO);
        assertThat(view.status()).isPresent();
    }

    /** Which load's copy it is given. */
    private long read() throws SQLException {
        try (Copy copy = view.open(scope)) {
            return copy.contents().table().rows();
        }
    }

    private Copy.Contents load() throws SQLException {
        mayEnd.join();
        time.now.addAndGet(loadTime.toNanos());
        if (fails) {
            throw new SQLException("down");
        }
        Table table = new Table(tables.size() + 1);
        tables.add(table);
        return new Copy.Contents(table, List.of(), Map.of());
    }

    private static final class Time implements CachedView.Timekeeper {
        final AtomicLong now = new AtomicLong();
        private final Queue<Map.Entry<Long, FutureTask<Boolean>>> alarms =
                new PriorityBlockingQueue<>(1, Map.Entry.comparingByKey());
        private final Queue<CompletableFuture<Void>> running = new ConcurrentLinkedQueue<>();

        @Override
        public long nanos() {
            return now.get();
        }

        @Override
        public Future<?> schedule(Runnable task, Duration delay) {
            FutureTask<Boolean> alarm = new FutureTask<>(task, true);
            alarms.add(Map.entry(now.get() + delay.toNanos(), alarm));
            return alarm;
        }

        @Override
        public void start(Runnable task) {
            running.add(CompletableFuture.runAsync(task, Threads.executor("load")));
        }

        void pass(Duration span) {
            long end = now.get() + span.toNanos();
            for (awaitTasks(); !alarms.isEmpty() && alarms.element().getKey() <= end; awaitTasks()) {
                Map.Entry<Long, FutureTask<Boolean>> alarm = alarms.remove();
                now.accumulateAndGet(alarm.getKey(), Math::max);
                alarm.getValue().run();
            }
            now.accumulateAndGet(end, Math::max);
        }

        private void awaitTasks() {
            while (!running.isEmpty()) {
                running.remove().join();
            }
        }
    }

    private static final class Table implements LocalTable {
        private final long number;
        volatile boolean isClosed;

        Table(long number) {
            this.number = number;
        }

        @Override
        public List<Type> types() {
            return List.of();
        }

        @Override
        public long rows() {
            return number;
        }

        @Override
        public long memoryBytes() {
            return 0;
        }

        @Override
        public long diskBytes() {
            return 0;
        }

        @Override
        public long query(String sql, CancellationScope scope, Reader reader) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {
            isClosed = true;
        }
    }
}
