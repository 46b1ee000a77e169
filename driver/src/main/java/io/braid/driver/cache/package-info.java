/** The local copies of saved views: who shares one, when it is renewed, and when it goes. */
@NullMarked
package io.braid.driver.cache;

import org.jspecify.annotations.NullMarked;
