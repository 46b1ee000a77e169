/** Results as Markdown and SVG. */
@NullMarked
package io.braid.bench.report;

import org.jspecify.annotations.NullMarked;
