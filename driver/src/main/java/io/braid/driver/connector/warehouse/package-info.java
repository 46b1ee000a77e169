/** The warehouses, which give no estimates. */
@NullMarked
package io.braid.driver.connector.warehouse;

import org.jspecify.annotations.NullMarked;
