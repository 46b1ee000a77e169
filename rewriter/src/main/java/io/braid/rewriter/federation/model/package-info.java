/** A statement with its names resolved and its types known, and what an engine needs to render it. */
@NullMarked
package io.braid.rewriter.federation.model;

import org.jspecify.annotations.NullMarked;
