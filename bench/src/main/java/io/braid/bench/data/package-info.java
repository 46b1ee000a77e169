/** The tables that the benchmarks read, and the ways to read them. */
@NullMarked
package io.braid.bench.data;

import org.jspecify.annotations.NullMarked;
