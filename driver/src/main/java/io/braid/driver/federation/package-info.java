/** Statements that name other catalogs: their connections, and the run that joins what they send. */
@NullMarked
package io.braid.driver.federation;

import org.jspecify.annotations.NullMarked;
