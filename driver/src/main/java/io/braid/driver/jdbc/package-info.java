/** The connections and statements that programs see. Only methods that add something are written here. */
@NullMarked
package io.braid.driver.jdbc;

import org.jspecify.annotations.NullMarked;
