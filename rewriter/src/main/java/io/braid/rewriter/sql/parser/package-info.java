/** Makes a statement's tree with JSqlParser, which no other package knows. */
@NullMarked
package io.braid.rewriter.sql.parser;

import org.jspecify.annotations.NullMarked;
