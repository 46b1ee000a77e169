package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a statement does to the transaction, the cursors and the prepared statements of a client that speaks the server's own protocol. */
public sealed interface ClientCommand {
    /** The query that it holds, if that is not the whole statement. */
    default @Nullable Span query() {
        return null;
    }

    enum Simple implements ClientCommand {
        /** A transaction block is open after it. */
        BEGIN,
        /** None is. */
        END,
        /** One has ended, and another is open. */
        CHAIN,
        /** The server may ask for rows. */
        COPY,
        /** It drops all cursors and prepared statements. */
        DISCARD,
        OTHER
    }

    /** After it, the name no longer means the client's prepared statement. Null stands for all names. */
    record Deallocate(@Nullable String name) implements ClientCommand {}

    record Close(@Nullable String name) implements ClientCommand {}

    record Declare(String name, boolean isBinary, boolean scrolls, boolean isHeld, Span query)
            implements ClientCommand {}

    /** {@code FETCH} or {@code MOVE}. The count of rows is empty unless it goes forward. */
    record Fetch(String name, OptionalLong count, boolean isMove) implements ClientCommand {}

    /** {@code COPY (query) TO STDOUT}. The options are null if any is not known. */
    record CopyOut(Span query, @Nullable CopyOptions options) implements ClientCommand {}

    enum CopyFormat {
        TEXT,
        CSV,
        BINARY
    }

    /** {@code strings} has the delimiter and the like, each as it was typed. */
    record CopyOptions(CopyFormat format, boolean quotesAll, Map<String, String> strings) {}
}
