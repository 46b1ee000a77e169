/** What a dialect provides, and what planning may ask of a source. */
@NullMarked
package io.braid.rewriter.spi;

import org.jspecify.annotations.NullMarked;
