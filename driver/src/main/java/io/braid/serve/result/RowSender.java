package io.braid.serve.result;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.TextCells;
import io.braid.rewriter.sql.SqlState;
import io.braid.serve.wire.ColumnDescription;
import io.braid.serve.wire.MessageWriter;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sends a result's rows, as many at a time as the client asks for. A slow client holds the writes back, and so the query. */
public final class RowSender implements AutoCloseable {
    private final Outcome outcome;
    private Page page = Page.EMPTY;
    private int next;
    private boolean hasEnded;
    private boolean isClosed;

    /** Throws if the client has cancelled its statement. */
    public interface Interruption {
        void check() throws SQLException;
    }

    /** How the rows are wanted. Without an encoding, they are only passed over. */
    public record Form(
            List<ColumnDescription> columns,
            @Nullable RowEncoding encoding,
            BinaryCells binary,
            MessageWriter client,
            Interruption interruption) {}

    public RowSender(Outcome outcome) {
        this.outcome = outcome;
    }

    public Outcome outcome() {
        return outcome;
    }

    public boolean hasEnded() {
        return hasEnded;
    }

    /** Returns how many it has sent. As the server does, it looks for no row beyond the last that is wanted. */
    public long send(long most, Form form) throws IOException, SQLException {
        if (isClosed && !hasEnded) {
            throw new SQLException(
                    "The cursor has failed, or its transaction has ended.", SqlState.INVALID_CURSOR_STATE.code());
        }
        long sent = 0;
        while (sent < most && hasRow(form)) {
            int count = (int) Math.min(most - sent, page.rows() - next);
            if (form.encoding != null) {
                write(count, form, form.encoding);
            }
            next += count;
            sent += count;
        }
        return sent;
    }

    @Override
    public void close() throws SQLException {
        isClosed = true;
        page = Page.EMPTY;
        next = 0;
        outcome.close();
    }

    private boolean hasRow(Form form) throws IOException, SQLException {
        while (next == page.rows() && !hasEnded) {
            form.interruption.check();
            form.client.flush();
            Page following = outcome.nextPage();
            hasEnded = following == null;
            page = Objects.requireNonNullElse(following, Page.EMPTY);
            next = 0;
        }
        return !hasEnded;
    }

    private void write(int count, Form form, RowEncoding encoding) throws IOException, SQLException {
        int width = form.columns.size();
        byte[] @Nullable [][] converted = new byte[width][][];
        if (!outcome.isFormatted() && form.columns.stream().anyMatch(ColumnDescription::isBinary)) {
            TextCells texts = new TextCells(page, next, count);
            for (int column = 0; column < width; column++, texts.nextColumn()) {
                if (form.columns.get(column).isBinary()) {
                    converted[column] =
                            form.binary.convert(form.columns.get(column).type(), texts, count);
                }
            }
        }
        byte[] data = page.data();
        Cells cells = new Cells(width);
        form.client.lock();
        try {
            for (int row = 0; row < count; row++) {
                int position = page.rowStart(next + row);
                for (int column = 0; column < width; column++) {
                    int length = Page.cellLength(data, position);
                    position += Page.LENGTH_BYTES;
                    byte[][] binary = converted[column];
                    if (binary == null || length < 0) {
                        cells.set(column, data, position, length);
                    } else {
                        cells.set(column, binary[row], 0, binary[row].length);
                    }
                    position += Math.max(0, length);
                }
                encoding.write(cells, form.client);
            }
        } finally {
            form.client.unlock();
        }
    }
}
