package io.braid.driver.support;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** The server's warnings about one statement, in the order in which its queries ended. Any thread may add to them. */
public final class Warnings {
    // A server caps the warnings of a query, but a read may have a million parts.
    private static final int MOST = 65_536;

    @GuardedBy("this")
    private @Nullable SQLWarning first;

    @GuardedBy("this")
    private @Nullable SQLWarning last;

    @GuardedBy("this")
    private int count;

    public synchronized void add(@Nullable SQLWarning chain) {
        if (chain == null || count >= MOST) {
            return;
        }
        if (last == null) {
            first = chain;
        } else {
            last.setNextWarning(chain);
        }
        for (SQLWarning each = chain; each != null; each = each.getNextWarning()) {
            last = each;
            count++;
        }
    }

    public synchronized @Nullable SQLWarning first() {
        return first;
    }

    public synchronized void clear() {
        first = null;
        last = null;
        count = 0;
    }
}
