package io.braid.rewriter.plan;

import io.braid.rewriter.facts.KeyType;
import java.util.List;

/** What a range join compares: a point's slot with two slots of a range, and any keys that must be equal. */
public record RangeKeys(KeyType type, int point, Edge low, Edge high, List<EqualKey> equalKeys) {
    /**
     * One end of a range.
     *
     * @param strict whether a point on the end is outside
     * @param nullIsOpen whether NULL means that the range has no such end, rather than that it matches nothing
     */
    public record Edge(int slot, boolean strict, boolean nullIsOpen) {}

    public record EqualKey(KeyType type, int pointSlot, int rangeSlot) {}
}
