/** PostgreSQL, through pgjdbc. */
@NullMarked
package io.braid.driver.connector.postgres;

import org.jspecify.annotations.NullMarked;
