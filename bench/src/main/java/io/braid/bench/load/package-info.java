/** Many clients of mixed work at once, for minutes. */
@NullMarked
package io.braid.bench.load;

import org.jspecify.annotations.NullMarked;
