/** The SQL of a database that Braid does not know. */
@NullMarked
package io.braid.rewriter.dialect.standard;

import org.jspecify.annotations.NullMarked;
