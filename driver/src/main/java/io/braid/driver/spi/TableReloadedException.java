package io.braid.driver.spi;

/** A table was truncated, replaced or attached after the snapshot was taken, which therefore shows it wrongly. No row has been read. */
public final class TableReloadedException extends Exception {
    private final String reason;

    public TableReloadedException(String table) {
        super(table, null, false, false);
        this.reason = table + " was reloaded as the read began";
    }

    public String reason() {
        return reason;
    }
}
