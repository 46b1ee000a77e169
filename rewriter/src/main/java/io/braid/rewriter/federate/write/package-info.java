/** Writes bound queries as SQL, for DuckDB and for the sources. */
@NullMarked
package io.braid.rewriter.federate.write;

import org.jspecify.annotations.NullMarked;
