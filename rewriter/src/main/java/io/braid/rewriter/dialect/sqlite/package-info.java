/** The SQL of SQLite. */
@NullMarked
package io.braid.rewriter.dialect.sqlite;

import org.jspecify.annotations.NullMarked;
