/** Braid's public classes. */
@NullMarked
package io.braid;

import org.jspecify.annotations.NullMarked;
