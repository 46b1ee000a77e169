/** The pass that decides what each source is sent, in which order and with whose join keys, whoever finishes the statement. */
@NullMarked
package io.braid.rewriter.federation.pushdown;

import org.jspecify.annotations.NullMarked;
