/** One client's statements: which are relayed, and how Braid answers the others. */
@NullMarked
package io.braid.serve.session;

import org.jspecify.annotations.NullMarked;
