package io.braid.bench.data;

import io.braid.bench.measure.Checksum;
import java.io.IOException;
import java.sql.SQLException;

/** A query's right answer, found without Braid and in little memory. */
public final class ExpectedRows {
    private ExpectedRows() {}

    public static Checksum of(Query query, Dataset data) throws SQLException, IOException {
        Tuning stock = Tuning.of(data.engine(), data.url());
        if (query != Query.RANGE_JOIN) {
            return stock.read(query).checksum();
        }
        // The server would take hours over the join.
        GeoRanges geo = GeoRanges.read();
        return stock.read(
                        Query.POINTS.sql(),
                        point -> Query.hash(point.getLong(1), point.getLong(2), geo.countryOf(point.getLong(2))))
                .checksum();
    }
}
