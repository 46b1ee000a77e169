/** Range joins on DataFrames, by binary search in broadcast ranges. */
@NullMarked
package io.braid.spark.join;

import org.jspecify.annotations.NullMarked;
