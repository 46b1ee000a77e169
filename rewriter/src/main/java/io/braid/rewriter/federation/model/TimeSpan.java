package io.braid.rewriter.federation.model;

import java.time.LocalDateTime;

/** An interval. Its three parts are added one after another, as their lengths vary. */
public record TimeSpan(long months, long days, long seconds) {
    public TimeSpan plus(long moreMonths, long moreDays, long moreSeconds) {
        return new TimeSpan(months + moreMonths, days + moreDays, seconds + moreSeconds);
    }

    public LocalDateTime addTo(LocalDateTime time, int sign) {
        return time.plusMonths(sign * months).plusDays(sign * days).plusSeconds(sign * seconds);
    }
}
