package io.braid.rewriter.federation.ship;

import io.braid.rewriter.sql.lexer.Span;
import java.util.Set;

/** Finds the brackets around a place in a statement. */
final class Levels {
    private Levels() {}

    /** What the innermost pair of brackets, or {@code CASE} and {@code END}, around a place holds; or else the whole text. */
    static Span around(Span place) {
        Span level = place.tokens().all();
        int i = 0;
        while (level.from() + i < place.from()) {
            if (level.from() + level.skip(i) > place.from()) {
                level = level.slice(i + 1, level.skip(i) - 1);
                i = 0;
            } else {
                i = level.skip(i);
            }
        }
        return level;
    }

    /** The last of these keywords before a place at its own level, as an index in the whole text; or -1. */
    static int lastBefore(Span place, Set<String> keywords) {
        Span level = around(place);
        int found = -1;
        for (int i = 0; level.from() + i < place.from(); i = level.skip(i)) {
            found = level.isAny(i, keywords) ? level.from() + i : found;
        }
        return found;
    }
}
