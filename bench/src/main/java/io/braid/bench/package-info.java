/** The command line of the benchmarks. */
@NullMarked
package io.braid.bench;

import org.jspecify.annotations.NullMarked;
