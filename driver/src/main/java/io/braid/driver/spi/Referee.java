package io.braid.driver.spi;

import io.braid.driver.buffer.Page;
import io.braid.rewriter.sql.Sql;
import java.util.List;

/**
 * A reader whose snapshot is the truth, among others that each have one of their own. A part that another has read is passed on only if
 * its checksum is the one that this reader's server computes.
 */
public record Referee(ReaderGroup.Reader reader, Checksums checksums) {
    /** A part is held whole until it has been checked, so the referee reads any larger one itself. */
    public static final int MOST_PART_BYTES = 8 << 20;

    /** Two ways to one value, which agree only if a part's rows are the same, byte for byte and in order. */
    public interface Checksums {
        /** A query with one row, which has the checksum of each part. */
        Sql query(List<Sql> parts);

        String of(List<Page> rows);
    }
}
