/** The command line of {@code braid-all.jar}. */
@NullMarked
package io.braid.cli;

import org.jspecify.annotations.NullMarked;
