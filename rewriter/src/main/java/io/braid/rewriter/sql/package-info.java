/** SQL text, edits to it, and the errors that every layer shares. */
@NullMarked
package io.braid.rewriter.sql;

import org.jspecify.annotations.NullMarked;
