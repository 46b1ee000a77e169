/** What each way to run is expected to take, in seconds. */
@NullMarked
package io.braid.rewriter.cost;

import org.jspecify.annotations.NullMarked;
