/** The SQL of MySQL and MariaDB. */
@NullMarked
package io.braid.rewriter.dialect.mysql;

import org.jspecify.annotations.NullMarked;
