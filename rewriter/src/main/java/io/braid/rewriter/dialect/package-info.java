/** What differs between the SQL of databases. */
@NullMarked
package io.braid.rewriter.dialect;

import org.jspecify.annotations.NullMarked;
