/** The SQL of DuckDB, as the local engine and as a source. */
@NullMarked
package io.braid.rewriter.dialect.duckdb;

import org.jspecify.annotations.NullMarked;
