/** Resolves names and types. The operators, functions and casts here are all that a federated statement can use. */
@NullMarked
package io.braid.rewriter.federation.bind;

import org.jspecify.annotations.NullMarked;
