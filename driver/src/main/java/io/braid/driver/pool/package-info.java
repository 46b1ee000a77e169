/** The extra connections that readers use, capped across the process. */
@NullMarked
package io.braid.driver.pool;

import org.jspecify.annotations.NullMarked;
