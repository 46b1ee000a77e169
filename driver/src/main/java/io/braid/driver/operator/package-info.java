/** The steps that run in the driver. They move rows about, and compute no value of the result. */
@NullMarked
package io.braid.driver.operator;

import org.jspecify.annotations.NullMarked;
