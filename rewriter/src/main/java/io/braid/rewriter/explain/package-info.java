/** Plans as text. */
@NullMarked
package io.braid.rewriter.explain;

import org.jspecify.annotations.NullMarked;
