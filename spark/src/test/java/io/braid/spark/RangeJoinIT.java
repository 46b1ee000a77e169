package io.braid.spark;

import static io.braid.spark.Cluster.SPARK;
import static io.braid.spark.Cluster.sortedRows;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each join against Spark's own, over ranges that overlap, nest, run backwards, and have NULL or NaN ends. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class RangeJoinIT {
    private static final String ENABLED = "spark.braid.rangeJoin.enabled";

    @BeforeAll
    static void makeViews() {
        view("p", 400, "nullif(pmod(hash(id), 300), 7) AS x", "x");
        view(
                "r",
                120,
                "nullif(pmod(hash(id, 1), 300), 9) AS lo, nullif(pmod(hash(id, 1), 300) + pmod(hash(id, 2), if(id % 20 = 0, 200, 9)) - 2, 50) AS hi",
                "lo",
                "hi");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM p JOIN r ON x BETWEEN lo AND hi",
                "SELECT * FROM r, p WHERE hi > x AND lo < x AND p.id + r.id <> 100",
                "SELECT * FROM p LEFT JOIN r ON x_double >= lo_double AND x_double <= hi_double",
                "SELECT * FROM r RIGHT JOIN p ON x_decimal >= lo_decimal AND x_decimal < hi_decimal AND p.id > 50",
                "SELECT * FROM p LEFT JOIN r ON x BETWEEN lo AND hi AND hash(r.id) = 0",
                "SELECT * FROM p WHERE EXISTS (SELECT 1 FROM r WHERE x_date BETWEEN lo_date AND hi_date)",
                "SELECT * FROM p ANTI JOIN r ON x_time BETWEEN lo_time - INTERVAL 5 SECONDS AND lo_time",
                "SELECT r.id % 3, count(*) FROM (SELECT DISTINCT x FROM p) JOIN r ON x BETWEEN lo AND hi GROUP BY 1",
                "SELECT count(*) FROM p JOIN r a ON x BETWEEN a.lo AND a.hi JOIN r b ON p.id BETWEEN b.lo + 0L AND b.hi + 0L"
            })
    void givesSparksRows(String sql) {
        Dataset<Row> braid = SPARK.sql(sql);
        List<String> rows = sortedRows(braid);
        assertThat(plan(braid)).contains("BraidRangeJoin", "SortedRanges").doesNotContain("NestedLoop");

        SPARK.conf().set(ENABLED, false);
        try {
            Dataset<Row> own = SPARK.sql(sql);
            assertThat(rows).isNotEmpty().isEqualTo(sortedRows(own));
            assertThat(plan(own)).doesNotContain("Braid");
        } finally {
            SPARK.conf().unset(ENABLED);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM p JOIN r ON x BETWEEN lo AND hi AND p.id = r.id",
                "SELECT * FROM p FULL JOIN r ON x BETWEEN lo AND hi",
                "SELECT * FROM r LEFT JOIN p ON x BETWEEN lo AND hi",
                "SELECT /*+ BROADCAST(p) */ * FROM p JOIN r ON x BETWEEN lo AND hi",
                "SELECT * FROM p JOIN r ON x >= lo OR x <= hi"
            })
    void leavesOtherJoinsToSpark(String sql) {
        assertThat(plan(SPARK.sql(sql))).contains("Join").doesNotContain("Braid");
    }

    private static String plan(Dataset<Row> query) {
        return query.queryExecution().executedPlan().toString();
    }

    /** Each key also comes as other types. The decimals differ only in digits that a double does not have. */
    private static void view(String name, int rows, String keys, String... columns) {
        String typed = Stream.of(columns).map(key -> """
                        , CASE # WHEN 20 THEN double('NaN') WHEN 21 THEN -0.0D WHEN 22 THEN double('-inf') ELSE # - 23.0D END AS #_double
                        , CAST(1e20BD + # AS DECIMAL(30, 2)) AS #_decimal
                        , date_add(DATE '1969-12-01', #) AS #_date, timestamp_seconds(# - 99) AS #_time""".replace("#", key)).collect(Collectors.joining());
        SPARK.sql("SELECT *" + typed + " FROM (SELECT id, " + keys + " FROM range(0, " + rows + ", 1, 2))")
                .createOrReplaceTempView(name);
    }
}
