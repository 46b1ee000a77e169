package io.braid.spark.scan;

import io.braid.spark.compat.Seqs;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;

/** The data source {@code braid}. */
public final class BraidSource implements RelationProvider, DataSourceRegister {
    @Override
    public String shortName() {
        return "braid";
    }

    @Override
    public BaseRelation createRelation(SQLContext context, scala.collection.immutable.Map<String, String> options) {
        // Spark's own map has its keys in lower case, and drivers do not.
        scala.collection.immutable.Map<String, String> asTyped =
                options instanceof CaseInsensitiveMap<String> folded ? folded.originalMap() : options;
        return ScanException.guard(() -> BraidRelation.describe(context, ScanOptions.read(Seqs.map(asTyped))));
    }
}
