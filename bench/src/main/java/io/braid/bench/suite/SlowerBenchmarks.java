package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExtraTables;
import io.braid.bench.report.Bar;
import io.braid.testkit.Engine;

/** Joins that a careless rewrite would slow down, or would only seem to speed up. */
final class SlowerBenchmarks {
    private static final Bar BAR = Bar.atLeastAsFast(3).withGoal(20);

    private SlowerBenchmarks() {}

    static void run(BenchmarkContext context, Dataset data) throws Exception {
        if (data.engine() == Engine.POSTGRES) {
            twoRanges(context, data);
            existsInCase(context, data);
        } else {
            lookupInOn(context, data);
        }
    }

    private static void twoRanges(BenchmarkContext context, Dataset data) throws Exception {
        ExtraTables.make(
                data,
                "spots",
                "SELECT (id * 7919 % 80000)::int AS x, (id * 104729 % 80000)::int AS y FROM hits WHERE id <= 8000");
        ExtraTables.make(
                data,
                "strips",
                "SELECT i * 10 AS x0, i * 10 + 14 AS x1, i AS y0, i + 56000 AS y1 FROM generate_series(1, 8000) i");
        judge(
                context,
                data,
                "two ranges, of which the first matches most pairs",
                "SELECT count(*) FROM spots s JOIN strips t ON s.y BETWEEN t.y0 AND t.y1 AND s.x BETWEEN t.x0 AND t.x1");
    }

    private static void existsInCase(BenchmarkContext context, Dataset data) throws Exception {
        ExtraTables.make(
                data,
                "outages",
                "SELECT timestamp '2025-01-01' + i * interval '17 hours' AS started,"
                        + " timestamp '2025-01-01 00:40' + i * interval '17 hours' AS ended FROM generate_series(1, 500) i");
        ExtraTables.make(
                data,
                "pings",
                "SELECT timestamp '2025-01-01' + i * interval '260 s' AS seen FROM generate_series(1, 120000) i");
        judge(
                context,
                data,
                "`EXISTS` inside `CASE`",
                "SELECT CASE WHEN EXISTS (SELECT 1 FROM outages o WHERE p.seen BETWEEN o.started AND o.ended) THEN 'outage' ELSE 'normal' END, count(*) FROM pings p GROUP BY 1");
    }

    private static void lookupInOn(BenchmarkContext context, Dataset data) throws Exception {
        ExtraTables.make(
                data,
                "watches",
                "SELECT id, id * 10 AS starts, id * 10 + 7 AS ends FROM hits WHERE id <= 6000",
                "ALTER TABLE watches MODIFY id INT PRIMARY KEY, MODIFY starts INT NOT NULL UNIQUE, MODIFY ends INT NOT NULL");
        judge(
                context,
                data,
                "a lookup in `ON`",
                "SELECT count(*), sum(cur.starts - prev.ends) FROM watches cur LEFT JOIN watches prev"
                        + " ON prev.id = (SELECT w.id FROM watches w WHERE w.starts < cur.starts ORDER BY w.starts DESC LIMIT 1)");
    }

    private static void judge(BenchmarkContext context, Dataset data, String work, String sql) throws Exception {
        AnyQuery query = new AnyQuery(sql);
        StockAndBraid.overSameRows(context.longRace(), data, query::read, query::read)
                .judge(context.report(), work, BAR);
    }
}
