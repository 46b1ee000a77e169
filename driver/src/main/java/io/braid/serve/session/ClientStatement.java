package io.braid.serve.session;

import io.braid.rewriter.Planner;
import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.rewriter.sql.syntax.SystemQuery;
import io.braid.serve.backend.Reply;
import io.braid.serve.wire.Diagnostic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement of a client's, and the text that the server is given for it.
 *
 * @param candidate the statement as the engine reads it, or its query if it is a {@code COPY} or a {@code DECLARE}; null if it is not read
 * @param numbers for each of the candidate's parameters, its number in the client's text
 * @param hint what to add to an error of the server's, or null
 */
record ClientStatement(
        String text,
        ClientCommand command,
        Planner.@Nullable Candidate candidate,
        List<Integer> numbers,
        ServerText forServer,
        Handling handling,
        @Nullable SystemQuery listing,
        @Nullable String hint) {
    enum Handling {
        RELAYED,
        /** The server's text means the same, and is relayed unless the engine knows a faster way. */
        PLANNED,
        /** The server's text is a stand-in. It can be prepared, bound and described like the statement, and fails if it is run. */
        ONLY_BY_BRAID
    }

    /** {@code query} is the whole text, unless that is a {@code COPY} or a {@code DECLARE}. */
    record ServerText(String before, String query, String after) {
        String around(String other) {
            return before + other + after;
        }

        String whole() {
            return before.isEmpty() ? query : around(query);
        }
    }

    static ClientStatement unread(String text, ClientCommand command, @Nullable String hint) {
        return new ClientStatement(
                text, command, null, List.of(), new ServerText("", text, ""), Handling.RELAYED, null, hint);
    }

    boolean isChanged() {
        return !forServer.whole().equals(text);
    }

    /** A position would point into another text than the client's. */
    Reply reply(Reply reply) {
        if (hint != null) {
            return reply.worded(error -> error.withHint(hint));
        }
        return isChanged() ? reply.worded(Diagnostic::withoutPosition) : reply;
    }
}
