package io.braid.serve.backend;

import io.braid.driver.buffer.TextCells;
import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.FromClient;
import io.braid.serve.wire.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the server answers to one request, and who is to see it. One thread fills it in, and another reads it once it is done. */
public final class Reply {
    // A question of the front's own that has a larger answer counts as failed.
    private static final long MOST_KEPT_BYTES = 32 << 20;

    private final Audience audience;
    private List<Message> kept = List.of();
    private UnaryOperator<Diagnostic> wording = UnaryOperator.identity();
    private boolean passesNotices;
    private @Nullable Consumer<Reply> listener;
    private char request;
    private long rows;
    private long bytes;
    private long counted = -1;
    private int completed;
    private @Nullable Diagnostic error;
    private long transaction;
    private volatile @Nullable State state;

    private enum Audience {
        CLIENT,
        CLIENT_UNTIL_READY,
        CLIENT_IF_FAILED,
        FRONT
    }

    private enum State {
        SUCCEEDED,
        FAILED
    }

    private Reply(Audience audience) {
        this.audience = audience;
        this.passesNotices = passesResults();
    }

    /** For a request of the client's. */
    public static Reply relayed() {
        return new Reply(Audience.CLIENT);
    }

    /** For a simple query after which the client is not yet to be told that the server is ready. */
    public static Reply partial() {
        return new Reply(Audience.CLIENT_UNTIL_READY);
    }

    /** For a request of the front's whose failure is that of the client's statement. */
    public static Reply quiet() {
        return new Reply(Audience.CLIENT_IF_FAILED);
    }

    public static Reply hidden() {
        return new Reply(Audience.FRONT);
    }

    /** Has an error changed before the client sees it. */
    public Reply worded(UnaryOperator<Diagnostic> change) {
        wording = change;
        return this;
    }

    public Reply withoutNotices() {
        passesNotices = false;
        return this;
    }

    /** The listener runs on any thread, before the client can learn how its request ended. It must not block. */
    public Reply then(Consumer<Reply> next) {
        listener = listener == null ? next : listener.andThen(next);
        return this;
    }

    public Reply onSuccess(Runnable action) {
        return then(ended -> {
            if (ended.succeeded()) {
                action.run();
            }
        });
    }

    public boolean succeeded() {
        return state == State.SUCCEEDED;
    }

    /** A request also fails if the server skips it, and then has no error. */
    public boolean failed() {
        return state == State.FAILED;
    }

    public @Nullable Diagnostic error() {
        return error;
    }

    /** The messages that the client has not seen. */
    public List<Message> kept() {
        return kept;
    }

    public Optional<Message> kept(char type) {
        return kept.stream().filter(message -> message.type() == type).findFirst();
    }

    /** The rows that were sent, or else the count in the command's tag, or else -1. */
    public long rows() {
        return rows > 0 ? rows : counted;
    }

    /** How many of its statements have run to their ends. */
    public int completed() {
        return completed;
    }

    public long bytes() {
        return bytes;
    }

    /** The number of the client's transaction in which it ended. */
    public long transaction() {
        return transaction;
    }

    void noteRequest(char type) {
        request = type;
    }

    char request() {
        return request;
    }

    /** Whether only {@code ReadyForQuery} ends it. */
    boolean endsWithReady() {
        return request == FromClient.SYNC || request == FromClient.QUERY || request == FromClient.FUNCTION_CALL;
    }

    boolean passesResults() {
        return audience == Audience.CLIENT || audience == Audience.CLIENT_UNTIL_READY;
    }

    boolean passesErrors() {
        return audience != Audience.FRONT;
    }

    boolean passesNotices() {
        return passesNotices;
    }

    boolean passesReady() {
        return audience == Audience.CLIENT;
    }

    /** Counts a row, and tells whether there is room to keep it. */
    boolean noteRow(int length) {
        rows++;
        bytes += length;
        return bytes <= MOST_KEPT_BYTES;
    }

    /** The tag ends with a zero, and may have a count before that. */
    void noteTag(byte[] tag) {
        int start = tag.length - 1;
        while (start > 0 && tag[start - 1] != ' ') {
            start--;
        }
        counted = start < tag.length - 1 ? Math.max(-1, TextCells.digits(tag, start, tag.length - 1, -1)) : -1;
        completed++;
    }

    Diagnostic noteError(Diagnostic failure) {
        error = wording.apply(failure);
        return error;
    }

    void keep(Message message) {
        kept = kept.isEmpty() ? new ArrayList<>() : kept;
        kept.add(message);
    }

    void end(boolean wasSkipped, long currentTransaction) {
        transaction = currentTransaction;
        boolean isWhole = passesResults() || bytes <= MOST_KEPT_BYTES;
        state = !wasSkipped && error == null && isWhole ? State.SUCCEEDED : State.FAILED;
        if (listener != null) {
            listener.accept(this);
        }
    }
}
