/** Parts that several connectors use. Each database has a folder below this one. */
@NullMarked
package io.braid.driver.connector;

import org.jspecify.annotations.NullMarked;
