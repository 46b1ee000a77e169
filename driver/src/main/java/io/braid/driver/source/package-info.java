/** What differs between servers at run time: how to learn facts, and how to get connections that share a snapshot. */
@NullMarked
package io.braid.driver.source;

import org.jspecify.annotations.NullMarked;
