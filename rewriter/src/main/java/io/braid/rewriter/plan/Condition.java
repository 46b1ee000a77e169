package io.braid.rewriter.plan;

import java.util.List;

/** A residual filter. The source has computed all else, so this is the whole language that the driver evaluates. */
public sealed interface Condition {
    record And(List<Condition> operands) implements Condition {}

    record Or(List<Condition> operands) implements Condition {}

    record Not(Condition operand) implements Condition {}

    /** A slot that holds 1, 0 or NULL. */
    record Computed(int slot) implements Condition {}

    record Matches(Text subject, Text pattern, Text escape) implements Condition {}

    /** An operand of {@code ILIKE}. */
    sealed interface Text {}

    record Constant(String value) implements Text {}

    record Slot(int slot) implements Text {}
}
