/** Turns the text of a statement into a plan. Holds no connections. */
@NullMarked
package io.braid.rewriter;

import org.jspecify.annotations.NullMarked;
