package io.braid.serve.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.braid.serve.backend.Reply;
import io.braid.serve.wire.FromServer;
import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings that matter to a statement of Braid's, and that the server does not report by itself.
 *
 * @param timeoutMillis {@code statement_timeout}, or 0
 * @param printsFloatsWhole whether the text of a float tells its value exactly
 */
record SessionSettings(long timeoutMillis, boolean printsFloatsWhole) {
    static final String QUESTION = """
            SELECT CAST(1000 * EXTRACT(epoch FROM CAST(pg_catalog.current_setting('statement_timeout') AS interval)) AS bigint),
              pg_catalog.current_setting('extra_float_digits')""";

    static SessionSettings of(Reply answer) throws ProtocolException {
        List<byte @Nullable []> row =
                answer.kept(FromServer.DATA_ROW).orElseThrow().fields().values();
        return new SessionSettings(number(row.get(0)), number(row.get(1)) > 0);
    }

    private static long number(byte @Nullable [] text) {
        return Long.parseLong(new String(requireNonNull(text), UTF_8));
    }
}
