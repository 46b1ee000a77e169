/** A statement's tree, whose nodes point into the user's own text, and the little that is read from its tokens alone. */
@NullMarked
package io.braid.rewriter.sql.syntax;

import org.jspecify.annotations.NullMarked;
