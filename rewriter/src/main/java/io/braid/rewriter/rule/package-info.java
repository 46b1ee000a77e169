/** The rules. Each makes a plan for one kind of query, or declines with a reason. */
@NullMarked
package io.braid.rewriter.rule;

import org.jspecify.annotations.NullMarked;
