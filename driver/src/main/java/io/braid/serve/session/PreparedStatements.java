package io.braid.serve.session;

import io.braid.rewriter.sql.syntax.ClientCommand;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's prepared statements, by name. One that is not here is only relayed. */
final class PreparedStatements {
    private static final int MOST_CHARACTERS = 4 << 20;
    // Making room goes through them all, so it waits until they have grown by a share.
    private static final int GROWTH_SHARE = 8;

    private final Map<String, Prepared> byName = new LinkedHashMap<>();
    private long keptCharacters;
    private long addedCharacters;

    @Nullable
    Prepared get(String name) {
        Prepared latest = byName.get(name);
        Prepared found = latest == null ? null : latest.current();
        return found != null && found.isLive() ? found : null;
    }

    /** Whether the server will refuse to prepare another statement under this name, unless what it has yet to answer changes that. */
    boolean isTaken(String name) {
        return !name.isEmpty() && get(name) != null;
    }

    void put(String name, Prepared prepared) {
        if (name.isEmpty()) {
            prepared.noteReplaces(byName.get(name));
        } else {
            if (addedCharacters > keptCharacters / GROWTH_SHARE) {
                makeRoom();
            }
            addedCharacters += prepared.statement().text().length() + 1;
        }
        byName.put(name, prepared);
    }

    void remove(String name) {
        byName.remove(name);
    }

    /** What to do once the server has dropped the statement of this name, or all if that is null. */
    Runnable dropping(@Nullable String name) {
        List<Prepared> dropped = name == null
                ? List.copyOf(byName.values())
                : Stream.ofNullable(get(name)).toList();
        return () -> dropped.forEach(Prepared::noteDropped);
    }

    /** The oldest go first, but for those that do more than to run a query. */
    private void makeRoom() {
        byName.entrySet()
                .removeIf(
                        named -> !named.getKey().isEmpty() && !named.getValue().isLive());
        long characters = byName.values().stream()
                .mapToLong(prepared -> prepared.statement().text().length())
                .sum();
        for (Iterator<Prepared> oldest = byName.values().iterator();
                characters > MOST_CHARACTERS && oldest.hasNext(); ) {
            ClientStatement statement = oldest.next().statement();
            if (statement.command() == ClientCommand.Simple.OTHER) {
                characters -= statement.text().length();
                oldest.remove();
            }
        }
        keptCharacters = characters;
        addedCharacters = 0;
    }
}
