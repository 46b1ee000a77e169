/** Sockets that read as blocking streams, and the one thread that serves them all for as long as none blocks. */
@NullMarked
package io.braid.serve.net;

import org.jspecify.annotations.NullMarked;
