/** Divides a scan into parts for several readers. */
@NullMarked
package io.braid.rewriter.rule.split;

import org.jspecify.annotations.NullMarked;
