/** Rules for one remote query: streaming it, and filtering and merging above it. */
@NullMarked
package io.braid.rewriter.rule.scan;

import org.jspecify.annotations.NullMarked;
