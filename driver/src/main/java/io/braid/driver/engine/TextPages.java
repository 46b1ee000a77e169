package io.braid.driver.engine;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.connector.TextRow;
import io.braid.driver.scan.Rows;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An output's rows as pages of PostgreSQL's own texts, for a caller that passes them on. */
public final class TextPages {
    private final Rows rows;
    private final int columns;
    private final boolean isInOrder;
    // It is large, and most results pass on as they are.
    private @Nullable PageBuilder copies;
    private long rowsRead;
    private boolean hasEnded;

    public TextPages(Output.Cursor output) {
        this.rows = output.rows();
        this.columns = output.columns();
        this.isInOrder = IntStream.rangeClosed(1, columns).allMatch(column -> rows.position(column) == column);
    }

    /** Null at the end. A row may have more cells than the result has columns. */
    public @Nullable Page next() throws SQLException {
        while (!hasEnded && (copies == null || !copies.isFull())) {
            int count = rows.nextBatch();
            hasEnded = count == 0;
            rowsRead += count;
            Rows.Paged paged = hasEnded ? null : rows.paged();
            if (paged != null && !hasCopies() && isAsWanted(paged)) {
                return paged.page();
            }
            for (int row = 0; row < count; row++) {
                rows.seek(row);
                copyRow(copies());
            }
        }
        return hasCopies() ? copies().build() : null;
    }

    public long rowsRead() {
        return rowsRead;
    }

    private boolean isAsWanted(Rows.Paged paged) {
        return isInOrder && IntStream.rangeClosed(1, columns).allMatch(paged.decoder()::isText);
    }

    private boolean hasCopies() {
        return copies != null && copies.rows() > 0;
    }

    private PageBuilder copies() {
        if (copies == null) {
            copies = new PageBuilder();
        }
        return copies;
    }

    private void copyRow(PageBuilder page) throws SQLException {
        for (int column = 1; column <= columns; column++) {
            ResultSet holder = rows.holder(column);
            int position = rows.position(column);
            if (holder instanceof TextRow cells && cells.isText(position)) {
                cells.copyCell(position, page);
            } else {
                // pgjdbc gives the server's own text for a value of any type.
                String text = holder == null ? null : holder.getString(position);
                page.addCell(text == null ? null : text.getBytes(StandardCharsets.UTF_8));
            }
        }
        page.endRow();
    }
}
