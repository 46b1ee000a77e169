/** Reads the scans of a plan, on the user's connection or on several at once. */
@NullMarked
package io.braid.driver.scan;

import org.jspecify.annotations.NullMarked;
