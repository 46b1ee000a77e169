/** Plain forwarding of the JDBC interfaces, with no logic of its own. */
@NullMarked
package io.braid.driver.forward;

import org.jspecify.annotations.NullMarked;
