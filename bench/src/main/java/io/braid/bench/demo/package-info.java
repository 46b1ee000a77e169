/** A short tour of Braid, on H2 or on a database of the user's. */
@NullMarked
package io.braid.bench.demo;

import org.jspecify.annotations.NullMarked;
