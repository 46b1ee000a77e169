/** Divides a scan into parts for several readers. */
@NullMarked
package io.braid.rewriter.rule.partition;

import org.jspecify.annotations.NullMarked;
