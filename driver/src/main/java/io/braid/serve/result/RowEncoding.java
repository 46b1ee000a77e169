package io.braid.serve.result;

import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.MessageWriter;
import java.io.IOException;

/** Writes rows as messages. */
public interface RowEncoding {
    RowEncoding DATA_ROWS = (row, out) -> {
        out.header(FromServer.DATA_ROW, row.countedLength());
        row.writeCounted(out);
    };

    /** The caller holds the writer's lock. */
    void write(Cells row, MessageWriter out) throws IOException;
}
