package io.braid.driver.history;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.rewriter.sql.lexer.LexicalRules;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The last statements that this process has run with one URL and login. Adding one takes no lock, and reads none of its text. */
public final class History {
    private static final int STATEMENTS = 1 << 10;
    private static final int SLOW_STATEMENTS = 1 << 8;
    private static final int LOGINS = 32;

    @GuardedBy("History.class")
    private static final Map<String, History> BY_LOGIN = new LinkedHashMap<>(LOGINS, 1, true);

    private final AtomicReferenceArray<@Nullable Entry> ring = new AtomicReferenceArray<>(STATEMENTS);
    private final AtomicLong count = new AtomicLong();
    // Apart, so that lookups do not push them out.
    private final AtomicReferenceArray<@Nullable Entry> slow = new AtomicReferenceArray<>(SLOW_STATEMENTS);
    private final AtomicLong slowCount = new AtomicLong();

    private History() {}

    /** It outlasts the login's connections, unless many other logins come. */
    public static synchronized History of(String login) {
        History history = BY_LOGIN.computeIfAbsent(login, unused -> new History());
        if (BY_LOGIN.size() > LOGINS) {
            BY_LOGIN.remove(BY_LOGIN.keySet().iterator().next());
        }
        return history;
    }

    public Entry begin(String text, LexicalRules rules) {
        Entry entry = new Entry(this, count.incrementAndGet(), text, rules);
        ring.lazySet((int) (entry.id() % STATEMENTS), entry);
        return entry;
    }

    void keepSlow(Entry entry) {
        slow.set((int) (slowCount.getAndIncrement() % SLOW_STATEMENTS), entry);
    }

    /** Oldest first. */
    public List<Entry> entries() {
        return Stream.of(ring, slow)
                .flatMap(kept -> IntStream.range(0, kept.length()).mapToObj(kept::get))
                .filter(Objects::nonNull)
                .distinct()
                .sorted(Comparator.comparingLong(Entry::id))
                .toList();
    }
}
