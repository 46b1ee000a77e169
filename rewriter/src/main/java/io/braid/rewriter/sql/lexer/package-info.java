/** Tokens, and runs of them, that point back into the user's text. */
@NullMarked
package io.braid.rewriter.sql.lexer;

import org.jspecify.annotations.NullMarked;
