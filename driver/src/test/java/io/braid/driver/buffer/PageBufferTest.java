package io.braid.driver.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.rewriter.query.JoinAt;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(10)
class PageBufferTest {
    private static final Settings SETTINGS =
            new Settings(0, SnapshotMode.AUTO, 1 << 30, 1 << 30, 2, 0, JoinAt.AUTO, Map.of(), Set.of());
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    @Test
    void givesTheWantedJobsPagesInOrderWhateverCameFirst() throws Exception {
        try (PageBuffer buffer = new PageBuffer(1 << 20, SETTINGS, PageBuffer.WhenIdle.WAIT)) {
            buffer.put(1, page(3));
            assertThat(buffer.await(0, 1, 0)).isFalse();
            buffer.put(0, page(1));
            buffer.put(0, page(2));
            buffer.finish(0);
            buffer.finish(1);

            assertThat(drain(buffer, 0)).containsExactly(1, 2);
            assertThat(buffer.isExhausted(2)).isFalse();
            assertThat(drain(buffer, 1)).containsExactly(3);
            assertThat(buffer.isExhausted(2)).isTrue();
        }
    }

    @Test
    void aReaderThatIsAheadWaitsUntilItsJobIsWanted() throws Exception {
        try (PageBuffer buffer = new PageBuffer(1, SETTINGS, PageBuffer.WhenIdle.WAIT)) {
            FutureTask<Boolean> put = new FutureTask<>(() -> {
                buffer.put(1, page(7));
                buffer.finish(1);
                return true;
            });
            Thread reader = new Thread(put);
            reader.start();
            while (reader.getState() != Thread.State.TIMED_WAITING && !put.isDone()) {
                Thread.onSpinWait();
            }

            assertThat(put).isNotDone();
            assertThat(drain(buffer, 1)).containsExactly(7);
        }
    }

    @Test
    void pagesPastTheBudgetComeBackWholeFromTheSpool() throws Exception {
        try (PageBuffer buffer = new PageBuffer(1, SETTINGS, PageBuffer.WhenIdle.WAIT)) {
            buffer.spill();
            for (int rows = 1; rows <= 20; rows++) {
                buffer.put(0, page(rows));
            }
            buffer.finish(0);

            assertThat(drain(buffer, 0))
                    .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
        }
    }

    @Test
    void theFirstFailureTakesThePlaceOfAllPages() throws Exception {
        try (PageBuffer buffer = new PageBuffer(1 << 20, SETTINGS, PageBuffer.WhenIdle.WAIT)) {
            buffer.put(0, page(1));
            buffer.fail(new SQLException("first"));
            buffer.fail(new SQLException("second"));
            buffer.finish(0);

            assertThatThrownBy(() -> drain(buffer, 0)).hasMessage("first");
            assertThat(buffer.isExhausted(1)).isFalse();
        }
    }

    /** The number of rows of each of a job's pages. */
    private static List<Integer> drain(PageBuffer buffer, int job) throws Exception {
        List<Integer> sizes = new ArrayList<>();
        while (buffer.await(job, job + 1, 5 * SECOND)) {
            Page page = buffer.take();
            if (page == null) {
                break;
            }
            assertThat(page.data()).isEqualTo(page(page.rows()).data());
            sizes.add(page.rows());
        }
        return sizes;
    }

    private static Page page(int rows) {
        PageBuilder page = new PageBuilder();
        for (int row = 0; row < rows; row++) {
            page.addCell(new byte[] {(byte) row});
            page.endRow();
        }
        return page.build();
    }
}
