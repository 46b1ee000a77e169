/** The other catalogs and the saved views, as rows of the server's own system tables. */
@NullMarked
package io.braid.serve.listing;

import org.jspecify.annotations.NullMarked;
