package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code WITH} clauses of a statement, read from its tokens. */
public final class WithClauses {
    private WithClauses() {}

    /** The clauses that a block can refer to, outermost first. Each begins with {@code WITH}. */
    public static List<Span> visibleFrom(Span block) {
        List<Span> clauses = new ArrayList<>();
        Span level = block.tokens().all();
        while (true) {
            int start = start(level);
            int visibleEnd = level.is(start + 1, "recursive")
                    ? ends(level).stream().reduce(0, Math::max)
                    : endBefore(level, block);
            if (visibleEnd > 0) {
                clauses.add(level.slice(start, visibleEnd));
            }
            int i = 0;
            while (level.from() + level.skip(i) <= block.from()) {
                i = level.skip(i);
            }
            if (level.from() + i == block.from()) {
                return clauses;
            }
            level = level.slice(i + 1, level.skip(i) - 1);
        }
    }

    /** The index after the last of the level's own {@code WITH} queries that ends before the block starts, or 0. */
    public static int endBefore(Span level, Span block) {
        return ends(level).stream()
                .filter(end -> level.from() + end <= block.from())
                .reduce(0, Math::max);
    }

    /** The {@code name AS (query)} that a name means at a place, or null if it is no {@code WITH} query there. */
    public static @Nullable Span definition(Identifier name, Span place) {
        return definition(defined -> defined.value().equalsIgnoreCase(name.value()), place);
    }

    /** The same, for a caller that knows when two names are one. */
    public static @Nullable Span definition(java.util.function.Predicate<Identifier> isWanted, Span place) {
        Span innermost = null;
        for (Span clause : visibleFrom(place)) {
            for (Span query : clause.rest(clause.is(1, "recursive") ? 2 : 1).split(",")) {
                if (query.isName(0) && isWanted.test(Identifier.at(query, 0))) {
                    innermost = query;
                }
            }
        }
        return innermost;
    }

    /** Where a level's clause would begin. In a write it may follow the target. */
    private static int start(Span level) {
        return Math.max(0, Statements.queryOfWrite(level));
    }

    /** The index after each {@code name AS (query)}. */
    private static List<Integer> ends(Span level) {
        List<Integer> ends = new ArrayList<>();
        int start = start(level);
        for (int i = start; level.is(start, "with") && i < level.size(); i = level.skip(i)) {
            if (level.is(i, "(") && (level.is(i - 1, "as") || level.is(i - 1, "materialized"))) {
                ends.add(level.skip(i));
                if (!level.is(level.skip(i), ",")) {
                    break;
                }
            }
        }
        return ends;
    }
}
