/** The messages of PostgreSQL's protocol, and their reading and writing. */
@NullMarked
package io.braid.serve.wire;

import org.jspecify.annotations.NullMarked;
