/** Dialects of the databases on which Braid acts only when a hint or a statement asks it to. */
@NullMarked
package io.braid.rewriter.dialect.warehouse;

import org.jspecify.annotations.NullMarked;
