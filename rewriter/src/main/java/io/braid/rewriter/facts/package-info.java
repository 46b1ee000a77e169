/** What the planner may ask of the source. The driver answers. */
@NullMarked
package io.braid.rewriter.facts;

import org.jspecify.annotations.NullMarked;
