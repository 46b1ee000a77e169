package io.braid.rewriter.spi;

/** How a query asks for its first rows only. Each piece begins with a space, or is empty. */
public enum RowLimit {
    LIMIT,
    FETCH_FIRST,
    TOP,
    /** No way is known, so the driver stops reading. */
    NONE;

    public String afterSelect(long rows) {
        return this == TOP ? " TOP " + rows : "";
    }

    public String atEnd(long rows) {
        return switch (this) {
            case LIMIT -> " LIMIT " + rows;
            case FETCH_FIRST -> " FETCH FIRST " + rows + " ROWS ONLY";
            case TOP, NONE -> "";
        };
    }
}
