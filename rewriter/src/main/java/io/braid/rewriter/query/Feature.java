package io.braid.rewriter.query;

/** What {@code braid.disable} can turn off. */
public enum Feature {
    RANGE_JOIN("rangeJoin"),
    PARALLEL_READ("parallelRead"),
    STREAMING("streaming"),
    TEMPORARY_TABLES("temporaryTables");

    private final String word;

    Feature(String word) {
        this.word = word;
    }

    @Override
    public String toString() {
        return word;
    }
}
