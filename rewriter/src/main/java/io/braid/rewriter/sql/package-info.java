/** The SQL that Braid sends: pieces of the user's text, spliced, with their parameters. */
@NullMarked
package io.braid.rewriter.sql;

import org.jspecify.annotations.NullMarked;
