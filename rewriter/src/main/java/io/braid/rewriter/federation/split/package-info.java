/** Divides a bound statement between its sources and the local engine. */
@NullMarked
package io.braid.rewriter.federation.split;

import org.jspecify.annotations.NullMarked;
