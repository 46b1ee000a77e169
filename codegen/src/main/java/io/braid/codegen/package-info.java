/** The annotation processor of the driver's build. None of it is in the driver's jars. */
@NullMarked
package io.braid.codegen;

import org.jspecify.annotations.NullMarked;
