/** Database servers and a slow network, for the tests and the benchmarks. */
@NullMarked
package io.braid.testkit;

import org.jspecify.annotations.NullMarked;
