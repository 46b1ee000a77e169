/** Plans a statement that the connection's own server finishes, with the catalogs' rows sent to it. */
@NullMarked
package io.braid.rewriter.federation.ship;

import org.jspecify.annotations.NullMarked;
