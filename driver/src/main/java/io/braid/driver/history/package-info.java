/** The recent statements of each login, and what Braid did with them. */
@NullMarked
package io.braid.driver.history;

import org.jspecify.annotations.NullMarked;
