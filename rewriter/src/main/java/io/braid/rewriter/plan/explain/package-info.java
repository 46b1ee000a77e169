/** Plans as text. */
@NullMarked
package io.braid.rewriter.plan.explain;

import org.jspecify.annotations.NullMarked;
