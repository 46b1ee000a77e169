package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.lexer.Span;

/** Says where a reading of a cleaned text has failed, so that the operand there can be hidden. */
final class Unreadable extends Exception {
    private final transient Span place;

    Unreadable(Span place) {
        super(null, null, false, false);
        this.place = place;
    }

    Span place() {
        return place;
    }
}
