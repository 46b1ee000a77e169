/** Writes bound queries as SQL, through a renderer. */
@NullMarked
package io.braid.rewriter.federation.write;

import org.jspecify.annotations.NullMarked;
