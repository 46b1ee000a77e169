/** Small helpers for threads and resources. */
@NullMarked
package io.braid.driver.support;

import org.jspecify.annotations.NullMarked;
