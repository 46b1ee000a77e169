/** Pages of rows between readers and the caller, and the memory and disk that all queries share. */
@NullMarked
package io.braid.driver.buffer;

import org.jspecify.annotations.NullMarked;
