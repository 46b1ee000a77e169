/** Rows as the bytes that the server sent: packed into pages, queued, and spilled to a file. */
@NullMarked
package io.braid.driver.page;

import org.jspecify.annotations.NullMarked;
