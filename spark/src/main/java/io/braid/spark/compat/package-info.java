/** What differs between Spark 3.5 and Spark 4. Each has its own {@code JdbcRows}. */
@NullMarked
package io.braid.spark.compat;

import org.jspecify.annotations.NullMarked;
