package io.braid.it.range;

import io.braid.it.Answer;
import io.braid.it.Target;
import java.util.Optional;

/** MySQL and MariaDB tell where a subquery's column comes from by their plan, which a rewrite changes. */
final class Origins {
    private Origins() {}

    /** How Braid's answer departs from the stock driver's, those origins apart. */
    static Optional<String> difference(Target target, Answer actual, Answer expected, boolean ordered) {
        return target == Target.POSTGRES
                ? actual.differenceFrom(expected, ordered)
                : actual.differenceFromCopy(expected, ordered);
    }
}
