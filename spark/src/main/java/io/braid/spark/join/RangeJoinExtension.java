package io.braid.spark.join;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** Spark finds this as a service, so having the jar is all that it takes. */
public final class RangeJoinExtension implements SparkSessionExtensionsProvider {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectPlannerStrategy(RangeJoinStrategy::new);
        return BoxedUnit.UNIT;
    }
}
