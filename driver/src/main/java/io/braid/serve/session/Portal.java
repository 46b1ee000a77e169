package io.braid.serve.session;

import io.braid.driver.engine.RelayedRun;
import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Reply;
import io.braid.serve.result.RowSender;
import io.braid.serve.wire.Bind;
import io.braid.serve.wire.ColumnDescription;
import io.braid.serve.wire.Message;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that is ready to run: one that a client has bound, its simple query, or its cursor. */
final class Portal {
    private final ClientStatement statement;
    private final @Nullable Binding binding;
    private final long declaredIn;
    private long generation;
    private boolean isStarted;
    private boolean mayBeSuspended;
    private boolean isAnswered;
    private @Nullable RelayedRun planned;
    private @Nullable OpenRows rows;
    private volatile boolean isDropped;

    /** What the server has been sent for a portal of the protocol's. */
    record Binding(String name, Prepared prepared, Message request, Reply reply) {}

    /** The rows of a statement that Braid has run, in the formats that it was bound for. */
    record OpenRows(RowSender sender, List<ColumnDescription> columns, Conversions conversions) {}

    /** For a simple query, or for a cursor that is declared in this transaction. */
    Portal(ClientStatement statement, long transaction) {
        this.statement = statement;
        this.binding = null;
        this.declaredIn = transaction;
    }

    Portal(Binding binding, long generation) {
        this.statement = binding.prepared.statement();
        this.binding = binding;
        this.generation = generation;
        this.declaredIn = 0;
    }

    ClientStatement statement() {
        return statement;
    }

    @Nullable
    Binding binding() {
        return binding;
    }

    Bind bind() throws ProtocolException {
        return binding == null ? Bind.NOTHING : Bind.read(binding.request);
    }

    List<Integer> types() {
        return binding == null ? List.of() : binding.prepared.types();
    }

    /** Whether the server has dropped it, as far as it has answered. */
    boolean isGone(long currentTransaction) {
        if (binding == null) {
            return isDropped || (!isHeld() && declaredIn < currentTransaction);
        }
        Reply bound = binding.reply;
        return isDropped || bound.failed() || (bound.succeeded() && bound.transaction() < currentTransaction);
    }

    boolean isHeld() {
        return binding == null && statement.command() instanceof ClientCommand.Declare cursor && cursor.isHeld();
    }

    void noteDropped() {
        isDropped = true;
    }

    boolean isStarted() {
        return isStarted;
    }

    void noteStarted(boolean hasRowLimit) {
        isStarted = true;
        mayBeSuspended = hasRowLimit;
    }

    /** Whether the front has answered for it, so that the server must never run it. */
    boolean isAnswered() {
        return isAnswered;
    }

    void noteAnswered() {
        isStarted = true;
        isAnswered = true;
    }

    /** Whether the server may hold rows of it that the client will still ask for. */
    boolean mayBeSuspendedAtServer() {
        return mayBeSuspended;
    }

    @Nullable
    RelayedRun planned() {
        return planned;
    }

    void notePlanned(RelayedRun run) {
        planned = run;
    }

    /** Null unless Braid has run it. */
    @Nullable
    OpenRows rows() {
        return rows;
    }

    void noteRun(OpenRows open) {
        rows = open;
    }

    /** Binds it again if the server has dropped it through the front's doing, as it drops all at a Sync outside a block. */
    void restore(Backend backend, boolean wasSynced) throws IOException {
        if (binding != null
                && !isStarted
                && (wasSynced || (binding.name.isEmpty() && generation != backend.unnamedGeneration()))) {
            binding.prepared.restore(backend);
            generation = backend.unnamedGeneration();
            backend.send(binding.request, Reply.quiet());
        }
    }
}
