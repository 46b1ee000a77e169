package io.braid.rewriter.plan;

import io.braid.rewriter.spi.KeyType;
import java.util.List;

/** What a range join compares: a point's slot with two slots of a range, and any keys that must be equal. */
public record RangeKeys(Key point, Edge low, Edge high, List<EqualKey> equalKeys) {
    /**
     * One end of a range.
     *
     * @param strict whether a point on the end is outside
     * @param nullIsOpen whether NULL means that the range has no such end, rather than that it matches nothing
     */
    public record Edge(Key key, boolean strict, boolean nullIsOpen) {}

    public record EqualKey(Key point, Key range) {}

    /** A slot, and how to read it. Keys that are compared are read onto one scale. */
    public record Key(int slot, KeyType type) {}
}
