/** PostgreSQL's ILIKE, in the driver and as SQL for a source that lacks it. */
@NullMarked
package io.braid.rewriter.query.ilike;

import org.jspecify.annotations.NullMarked;
