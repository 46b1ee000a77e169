package io.braid.it.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Link;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.TestClock;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;

/** From far away, a small statement costs little more than with the stock driver. */
class RoundTripsIT {
    private static final Duration FAR = Duration.ofMillis(10);
    private static final String BANDS =
            "CREATE TABLE bands AS SELECT id, id * 10 AS lo, id * 10 + 9 AS hi FROM orders WHERE id <= 100";

    @OnServers
    void aSmallGroupingAsksOneQuestionAtFirst(Target target) throws Exception {
        try (Database database = Orders.in(target, 2_000);
                Link link = Link.to(database, FAR)) {
            Connection stock = database.stock();
            Connection braid = link.database().braid(new TestClock());
            for (String sql : List.of(
                    "SELECT customer, COUNT(*) FROM orders GROUP BY customer ORDER BY 1",
                    "select distinct o.customer from orders o join orders p on p.id = o.customer order by 1 limit 1000001",
                    "SELECT placed, STDDEV_POP(id) > 0 FROM orders GROUP BY 1 ORDER BY 1 -- by day")) {
                List<String> expected = Sql.rows(stock, sql);
                Link.Work work = () -> assertThat(Sql.rows(braid, sql)).isEqualTo(expected);

                assertThat(link.roundTrips(work)).as(sql).isLessThanOrEqualTo(2);
                assertThat(link.roundTripsAgain(work)).as(sql).isOne();
                Outcome.sameAs(stock, braid, sql);
            }
        }
    }

    @OnServers
    void aSmallRangeJoinIsNotPlannedAgain(Target target) throws Exception {
        try (Database database = Orders.in(target, 2_000, BANDS);
                Link link = Link.to(database, FAR)) {
            Connection braid = link.braid();
            for (boolean autoCommit : new boolean[] {true, false}) {
                braid.setAutoCommit(autoCommit);
                for (String sql : List.of(
                        "SELECT b.id, COUNT(*) FROM orders o JOIN bands b ON o.id BETWEEN b.lo AND b.hi WHERE o.customer >= ? GROUP BY 1 ORDER BY 1",
                        "SELECT b.id FROM orders o JOIN bands b ON o.id BETWEEN b.lo AND b.hi WHERE o.id = ? + 20;")) {
                    List<String> expected = Sql.rows(database.stock(), sql, 1);
                    Link.Work work = () ->
                            assertThat(Sql.rows(braid, sql, 1)).isNotEmpty().isEqualTo(expected);

                    assertThat(link.roundTrips(work)).as(sql).isLessThanOrEqualTo(target.choose(2, 6));
                    assertThat(link.roundTripsAgain(work)).as(sql).isOne();
                }
            }
        }
    }
}
