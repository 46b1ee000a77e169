/** The benchmarks, a class for each subject. */
@NullMarked
package io.braid.bench.suite;

import org.jspecify.annotations.NullMarked;
