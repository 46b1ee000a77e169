/** Spark as a peer. Only the {@code spark} profile compiles this package. */
@NullMarked
package io.braid.bench.spark;

import org.jspecify.annotations.NullMarked;
