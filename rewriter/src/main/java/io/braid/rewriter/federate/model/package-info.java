/** A statement with its names resolved and its types known, and how each operation is written for each engine. */
@NullMarked
package io.braid.rewriter.federate.model;

import org.jspecify.annotations.NullMarked;
