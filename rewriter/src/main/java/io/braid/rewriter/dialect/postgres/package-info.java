/** The SQL of PostgreSQL. */
@NullMarked
package io.braid.rewriter.dialect.postgres;

import org.jspecify.annotations.NullMarked;
