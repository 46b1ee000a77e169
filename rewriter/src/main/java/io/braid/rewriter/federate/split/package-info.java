/** Divides a bound statement between its sources and DuckDB. */
@NullMarked
package io.braid.rewriter.federate.split;

import org.jspecify.annotations.NullMarked;
