/** Table hints, from SQL and from connection properties. */
@NullMarked
package io.braid.rewriter.hint;

import org.jspecify.annotations.NullMarked;
