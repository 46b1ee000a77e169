/** A database of which Braid knows only what JDBC tells. */
@NullMarked
package io.braid.driver.connector.standard;

import org.jspecify.annotations.NullMarked;
