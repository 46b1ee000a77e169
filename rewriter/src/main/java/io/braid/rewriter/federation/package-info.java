/** Plans a statement over several sources, with the meaning that it would have in one PostgreSQL database. */
@NullMarked
package io.braid.rewriter.federation;

import org.jspecify.annotations.NullMarked;
