/** The structure of a statement, as spans of the user's own text. */
@NullMarked
package io.braid.rewriter.sql.syntax;

import org.jspecify.annotations.NullMarked;
