/** The result sets that programs see. */
@NullMarked
package io.braid.driver.jdbc.result;

import org.jspecify.annotations.NullMarked;
