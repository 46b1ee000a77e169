/** The front, which speaks PostgreSQL's protocol to clients that have no JDBC. Only {@code braid-all.jar} has it. */
@NullMarked
package io.braid.serve;

import org.jspecify.annotations.NullMarked;
