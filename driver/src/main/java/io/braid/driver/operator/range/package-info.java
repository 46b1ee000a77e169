/** The range join in memory. */
@NullMarked
package io.braid.driver.operator.range;

import org.jspecify.annotations.NullMarked;
