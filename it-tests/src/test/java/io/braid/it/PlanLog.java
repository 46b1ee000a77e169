package io.braid.it;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects the plans that are logged while it is open. Unlike an {@code EXPLAIN}, they tell of the very run under test. */
public final class PlanLog extends Handler implements AutoCloseable {
    private final Logger logger = Logger.getLogger("io.braid.plan");
    private final Level earlierLevel = logger.getLevel();
    private final List<LogRecord> records = new CopyOnWriteArrayList<>();

    private PlanLog() {}

    public static PlanLog open() {
        PlanLog log = new PlanLog();
        log.logger.setLevel(Level.FINE);
        log.logger.addHandler(log);
        return log;
    }

    public List<LogRecord> records() {
        return records;
    }

    public String last() {
        return records.isEmpty() ? "" : records.get(records.size() - 1).getMessage();
    }

    @Override
    public void publish(LogRecord record) {
        records.add(record);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
        logger.setLevel(earlierLevel);
    }
}
