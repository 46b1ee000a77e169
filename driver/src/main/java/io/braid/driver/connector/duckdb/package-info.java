/** DuckDB, as the engine that finishes a statement across databases, and as a catalog. */
@NullMarked
package io.braid.driver.connector.duckdb;

import org.jspecify.annotations.NullMarked;
