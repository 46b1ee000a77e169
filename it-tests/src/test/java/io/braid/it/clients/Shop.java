package io.braid.it.clients;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Target;
import java.sql.SQLException;

/** Orders, and bands of order numbers: large enough that Braid speeds their range join up with default settings. */
final class Shop {
    static final int ORDERS = 20_000;
    static final int BANDS = 2_000;
    static final String ORDERS_PER_GRADE = "SELECT b.grade, count(*) AS n FROM orders o"
            + " JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi GROUP BY b.grade ORDER BY b.grade";

    private Shop() {}

    /** Each band covers nine orders of ten, so each of the two grades has 9,000. */
    static Database on(Target target) throws SQLException {
        return Orders.in(
                target,
                ORDERS,
                "CREATE TABLE bands AS SELECT i * 10 - 9 AS lo, i * 10 - 1 AS hi, CONCAT('grade ', MOD(i, 2)) AS grade FROM "
                        + Orders.numbers(BANDS),
                "CREATE TABLE refunds (id INT PRIMARY KEY, order_id INT, FOREIGN KEY (order_id) REFERENCES orders (id))",
                target.choose("ANALYZE bands", "ANALYZE TABLE bands"));
    }
}
