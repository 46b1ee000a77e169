/** What a connector provides, and what it may use. */
@NullMarked
package io.braid.driver.spi;

import org.jspecify.annotations.NullMarked;
