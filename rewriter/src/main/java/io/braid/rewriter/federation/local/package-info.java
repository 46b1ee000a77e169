/** Plans a statement that the local engine finishes. */
@NullMarked
package io.braid.rewriter.federation.local;

import org.jspecify.annotations.NullMarked;
