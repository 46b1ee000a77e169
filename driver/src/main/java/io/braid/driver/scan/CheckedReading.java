package io.braid.driver.scan;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.Referee;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowStream;
import io.braid.driver.support.Threads;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of readers that have a {@link Referee}. The others hold each part back until its checksum has come. */
final class CheckedReading {
    private static final Logger LOG = LoggerFactory.getLogger(CheckedReading.class);

    private final Jobs jobs;
    private final Referee referee;
    private final ReadContext context;
    private final QueryCanceller canceller;
    private final Verdicts verdicts;

    /** Reads one job and passes its rows on. */
    interface Reader {
        void read(int job) throws SQLException, InterruptedException;
    }

    CheckedReading(Jobs jobs, Referee referee, ReadContext context, QueryCanceller canceller) {
        this.jobs = jobs;
        this.referee = referee;
        this.context = context;
        this.canceller = canceller;
        this.verdicts = new Verdicts(jobs.count());
    }

    boolean isReferee(ReaderGroup.Reader member) {
        return referee.reader().equals(member);
    }

    /** The referee's whole work. */
    void serve(Reader reader) throws SQLException, InterruptedException {
        for (Verdicts.Task task = verdicts.next(); task != null; task = verdicts.next()) {
            if (task instanceof Verdicts.Read read) {
                reader.read(read.job());
            } else {
                compute(((Verdicts.Check) task).checksums());
            }
        }
    }

    /** A job's rows, if they are those of the referee's snapshot. Otherwise the referee will read it. */
    Optional<List<Page>> read(int job, CopyingVendor vendor, PageBuilder page) throws SQLException {
        // The first part gives the format, and the first rows without delay.
        if (job <= jobs.first(jobs.scanCount() - 1) || !verdicts.isWorthReading()) {
            verdicts.refer(job);
            return Optional.empty();
        }
        CompletableFuture<String> expected = verdicts.checksumOf(job);
        List<Page> pages = new ArrayList<>();
        SQLWarning warnings;
        boolean isWhole;
        canceller.noteBusy(vendor, jobs.sql(job));
        try (RowStream stream = vendor.stream(context.query(jobs.sql(job)), FetchLimits.NONE)) {
            isWhole = hold(stream, page, pages);
            warnings = isWhole ? stream.warnings() : null;
        } finally {
            canceller.noteIdle(vendor);
        }
        boolean agrees = isWhole && referee.checksums().of(pages).equals(Threads.join(expected));
        if (agrees) {
            context.warnings().add(warnings);
        }
        verdicts.judge(job, agrees);
        return agrees ? Optional.of(pages) : Optional.empty();
    }

    /** How many jobs the referee has had to read itself. */
    int referred() {
        return verdicts.referred();
    }

    void stop() {
        verdicts.stop();
    }

    /** False if the part is too large to hold. */
    private static boolean hold(RowStream stream, PageBuilder page, List<Page> pages) throws SQLException {
        long bytes = 0;
        for (boolean more = true; more; ) {
            more = stream.copyNext(page);
            if (page.isFull() || (!more && page.rows() > 0)) {
                pages.add(page.build());
                bytes += pages.get(pages.size() - 1).bytes();
            }
            if (bytes > Referee.MOST_PART_BYTES) {
                return false;
            }
        }
        return true;
    }

    /** If the server will not compute them, no part agrees. Whatever is wrong with the parts themselves shows when the referee reads them. */
    private void compute(SortedMap<Integer, CompletableFuture<String>> checksums) throws SQLException {
        CopyingVendor vendor = referee.reader().copier();
        RemoteQuery query = context.query(referee.checksums()
                .query(checksums.keySet().stream().map(jobs::sql).toList()));
        canceller.noteBusy(vendor, query.sql());
        try (Statement statement = query.open(vendor.connection())) {
            Iterator<@Nullable String> values =
                    Probe.text(query.executeQuery(statement)).get(0).iterator();
            checksums.values().forEach(checksum -> checksum.complete(String.valueOf(values.next())));
        } catch (SQLException e) {
            // Some failures roll the transaction back, and its snapshot with it.
            if (!String.valueOf(e.getSQLState()).matches("(42|22).*")) {
                throw e;
            }
            LOG.debug("The server would not compute checksums (SQLState {})", e.getSQLState());
        } finally {
            canceller.noteIdle(vendor);
            checksums.values().forEach(checksum -> checksum.complete(""));
        }
    }
}
