/** SQLite, through the Xerial driver. */
@NullMarked
package io.braid.driver.connector.sqlite;

import org.jspecify.annotations.NullMarked;
