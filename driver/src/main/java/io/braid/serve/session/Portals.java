package io.braid.serve.session;

import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.serve.backend.Backend;
import io.braid.serve.net.Reactor;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's portals, and those of its cursors that Braid runs. The two share their names. */
final class Portals {
    private static final Logger LOG = LoggerFactory.getLogger(Portals.class);

    private final Backend backend;
    private final Map<String, Portal> byName = new HashMap<>();
    private boolean mayHaveRows;

    Portals(Backend backend) {
        this.backend = backend;
    }

    @Nullable
    Portal get(String name) {
        Portal found = byName.get(name);
        return found == null || found.isGone(backend.transaction()) ? null : found;
    }

    /** The portal that a {@code FETCH} or a {@code MOVE} reads, if only Braid has its rows. */
    @Nullable
    Portal fetchedBy(ClientCommand command) {
        Portal cursor = command instanceof ClientCommand.Fetch fetch ? get(fetch.name()) : null;
        return cursor != null && cursor.rows() != null ? cursor : null;
    }

    void put(String name, Portal portal) {
        if (!name.isEmpty()) {
            sweep();
        }
        close(byName.put(name, portal));
    }

    void remove(String name) {
        close(byName.remove(name));
    }

    /** What to do once the server has dropped the portal of this name, or all if that is null. */
    Runnable dropping(@Nullable String name) {
        List<Portal> dropped = name == null
                ? List.copyOf(byName.values())
                : Stream.ofNullable(byName.get(name)).toList();
        return () -> dropped.forEach(Portal::noteDropped);
    }

    /** Whether Braid has run any, so that it may hold readers, memory or disk. */
    boolean haveRows() {
        mayHaveRows = mayHaveRows && byName.values().stream().anyMatch(portal -> portal.rows() != null);
        return mayHaveRows;
    }

    void noteRun(Portal portal, Portal.OpenRows rows) {
        portal.noteRun(rows);
        mayHaveRows = true;
    }

    /**
     * For before a statement that ends the transaction, and gives what to do once it has. Until then each stays, to give an error should that statement
     * be skipped.
     */
    Runnable closeUnheld() {
        List<Portal> unheld =
                byName.values().stream().filter(portal -> !portal.isHeld()).toList();
        unheld.forEach(Portals::close);
        return () -> unheld.forEach(Portal::noteDropped);
    }

    /** Gives back what those hold that are gone. */
    void sweep() {
        for (Iterator<Portal> all = byName.values().iterator(); all.hasNext(); ) {
            Portal portal = all.next();
            if (portal.isGone(backend.transaction())) {
                all.remove();
                close(portal);
            }
        }
    }

    void closeAll() {
        byName.values().forEach(Portals::close);
    }

    private static void close(@Nullable Portal portal) {
        Portal.OpenRows rows = portal == null ? null : portal.rows();
        try {
            if (rows != null) {
                Reactor.beforeBlocking();
                rows.sender().close();
            }
        } catch (SQLException e) {
            LOG.warn("A result that its client has left could not be closed", e);
        }
    }
}
