/** One statement, with what its execution asks for. */
@NullMarked
package io.braid.rewriter.query;

import org.jspecify.annotations.NullMarked;
