/** The URL, the properties, and the way to the vendor's driver. */
@NullMarked
package io.braid.driver.config;

import org.jspecify.annotations.NullMarked;
