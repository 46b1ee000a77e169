/** Table hints, from SQL and from connection properties. */
@NullMarked
package io.braid.rewriter.sql.hint;

import org.jspecify.annotations.NullMarked;
