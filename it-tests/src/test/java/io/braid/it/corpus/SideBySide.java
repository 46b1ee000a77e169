package io.braid.it.corpus;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;

/** Runs each query with the stock driver and through Braid, and counts the ways. */
record SideBySide(Connection stock, Connection braid, Tally tally) {
    static final String REJECTED = "rejected by the server";

    /** The queries to step over for each one run: {@code -Dcorpus.every=1} runs them all. */
    static int stride(int sample) {
        return Integer.getInteger("corpus.every", sample);
    }

    /** With every rule that can fire allowed to. */
    static SideBySide onOneSource(String corpus, Target target, Database database) throws SQLException {
        return new SideBySide(
                database.stock(),
                database.braid("braid.threshold", "0", "braid.snapshot", "lock"),
                new Tally(corpus + " on " + target));
    }

    void compare(String sql) {
        Answer expected = Answer.of(stock, sql);
        Answer actual = Answer.of(braid, sql);
        actual.differenceFrom(expected, false)
                .or(() -> Answer.differenceInOrder(
                        stock, sql, braid, sql, expected, actual, (a, b) -> a.differenceFrom(b, true)))
                .ifPresentOrElse(
                        difference -> tally.fault(sql, difference + "\n" + actual.plan()),
                        () -> tally.count(expected.failed() ? REJECTED : actual.way()));
    }
}
