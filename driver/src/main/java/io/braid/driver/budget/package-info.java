/** The memory and the temporary disk that all the queries of the process share. */
@NullMarked
package io.braid.driver.budget;

import org.jspecify.annotations.NullMarked;
