/** Fair timing: warm-up, alternating rounds, medians and checksums. */
@NullMarked
package io.braid.bench.measure;

import org.jspecify.annotations.NullMarked;
