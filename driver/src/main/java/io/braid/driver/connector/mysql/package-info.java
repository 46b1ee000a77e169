/** MySQL and MariaDB, through Connector/J or MariaDB's driver. */
@NullMarked
package io.braid.driver.connector.mysql;

import org.jspecify.annotations.NullMarked;
