/** Plain forwarding of the JDBC interfaces, with no logic of its own. */
@NullMarked
package io.braid.driver.jdbc.forward;

import org.jspecify.annotations.NullMarked;
