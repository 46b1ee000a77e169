/** {@code spark.read.format("braid")}: Braid's partitions as Spark's tasks. */
@NullMarked
package io.braid.spark.scan;

import org.jspecify.annotations.NullMarked;
