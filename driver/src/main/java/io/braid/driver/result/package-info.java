/** The result sets that programs see. */
@NullMarked
package io.braid.driver.result;

import org.jspecify.annotations.NullMarked;
