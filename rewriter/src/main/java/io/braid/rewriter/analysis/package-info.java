/** What can be told of a statement from its tokens. */
@NullMarked
package io.braid.rewriter.analysis;

import org.jspecify.annotations.NullMarked;
