/** A client's connection to the server, which the client, the front and the engine take turns to use. */
@NullMarked
package io.braid.serve.backend;

import org.jspecify.annotations.NullMarked;
