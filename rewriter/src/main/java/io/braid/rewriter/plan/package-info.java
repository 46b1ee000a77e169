/** The plan: a tree of records, which both the executor and EXPLAIN read. */
@NullMarked
package io.braid.rewriter.plan;

import org.jspecify.annotations.NullMarked;
