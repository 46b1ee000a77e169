/** The range join in memory. */
@NullMarked
package io.braid.driver.range;

import org.jspecify.annotations.NullMarked;
