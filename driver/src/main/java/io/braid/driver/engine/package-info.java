/** Runs one statement: plans it, starts its reads, and puts its operators together. */
@NullMarked
package io.braid.driver.engine;

import org.jspecify.annotations.NullMarked;
