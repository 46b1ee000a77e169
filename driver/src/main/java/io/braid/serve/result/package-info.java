/** Rows in the forms that a client can ask for. */
@NullMarked
package io.braid.serve.result;

import org.jspecify.annotations.NullMarked;
