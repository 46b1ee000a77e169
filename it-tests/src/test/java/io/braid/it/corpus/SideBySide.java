package io.braid.it.corpus;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs each query with the stock driver and through Braid, and counts the ways. */
record SideBySide(Connection stock, Connection braid, Tally tally) {
    static final String REJECTED = "rejected by the server";
    static final String REFUSED = "refused by name";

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

    /** On PostgreSQL, with the other database as the catalog {@code my}. */
    static SideBySide split(String corpus, Database postgres, Database mysql) throws SQLException {
        return new SideBySide(
                postgres.stock(),
                postgres.braid("braid.threshold", "0", "braid.catalog.my.url", mysql.url()),
                new Tally(corpus + " split"));
    }

    void compare(String sql) {
        Answer expected = Answer.of(stock, sql);
        Answer actual = Answer.of(braid, sql);
        actual.differenceFrom(expected, false)
                .or(() -> differenceInOrder(sql, sql, expected, actual, (a, b) -> a.differenceFrom(b, true)))
                .ifPresentOrElse(
                        difference -> tally.fault(sql, difference + "\n" + actual.plan()),
                        () -> tally.count(expected.failed() ? REJECTED : actual.way()));
    }

    /** {@code split} is the query with some of its tables in the other catalog. */
    void compareAcross(String sql, String split) {
        Answer expected = Answer.of(stock, sql);
        if (expected.failed()) {
            tally.count(REJECTED);
            return;
        }
        Answer actual = Answer.of(braid, split);
        if (!actual.failed()) {
            actual.differenceInValuesFrom(expected, false)
                    .or(() -> differenceInOrder(
                            sql, split, expected, actual, (a, b) -> a.differenceInValuesFrom(b, true)))
                    .ifPresentOrElse(difference -> tally.fault(split, difference), () -> tally.count(actual.way()));
        } else if (actual.error() instanceof SQLFeatureNotSupportedException) {
            tally.count(REFUSED);
            System.out.println("Refused: " + actual.error().getMessage());
        } else {
            tally.fault(split, actual.summary());
        }
    }

    private interface Comparison {
        Optional<String> between(Answer actual, Answer expected);
    }

    /** Ties may come in any order, so two orders that differ are compared again with the ties broken. */
    private Optional<String> differenceInOrder(
            String sql, String throughBraid, Answer expected, Answer actual, Comparison inOrder) {
        boolean sorted = sql.matches("(?is).*\\border by\\b(?:[^()]|\\([^()]*\\))*");
        if (!sorted || inOrder.between(actual, expected).isEmpty()) {
            return Optional.empty();
        }
        String everyColumn = IntStream.rangeClosed(1, expected.numeric().size())
                .mapToObj(column -> ", " + column)
                .collect(Collectors.joining());
        return inOrder.between(Answer.of(braid, throughBraid + everyColumn), Answer.of(stock, sql + everyColumn));
    }
}
