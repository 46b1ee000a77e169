package io.braid.rewriter.sql.syntax;

import java.util.Locale;

/** When a source takes two names for one. */
public interface Naming {
    /** Takes names for one if any source might. */
    Naming ANY_CASE = new Naming() {};

    /** A form in which two names are equal whenever they might mean the same thing. */
    default String fold(Identifier name) {
        return name.value().toLowerCase(Locale.ROOT);
    }

    default boolean areSame(Identifier a, Identifier b) {
        return fold(a).equals(fold(b));
    }

    default boolean mayBeSameRelation(Identifier a, Identifier b) {
        return areSame(a, b);
    }
}
