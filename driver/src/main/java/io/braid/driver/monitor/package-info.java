/** The process's counters and gauges, by JMX. */
@NullMarked
package io.braid.driver.monitor;

import org.jspecify.annotations.NullMarked;
