/** Recognises range joins, and chooses between running one as typed, in memory, or rewritten at the source. */
@NullMarked
package io.braid.rewriter.rule.range;

import org.jspecify.annotations.NullMarked;
