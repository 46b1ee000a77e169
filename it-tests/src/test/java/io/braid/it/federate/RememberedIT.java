package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.it.Database;
import io.braid.it.Link;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A small statement across databases that comes again asks next to nothing, and still follows every change. */
class RememberedIT {
    private static final Duration FAR = Duration.ofMillis(3);
    private static final String JOIN =
            "SELECT o.id, c.* FROM orders o JOIN %s c ON c.id = o.id WHERE o.id < ? ORDER BY 1";

    @ParameterizedTest
    @CsvSource({"POSTGRES,MYSQL,4,7", "MARIADB,POSTGRES,4,8", "POSTGRES,POSTGRES,4,7", "MYSQL,MYSQL,3,10"})
    void takesFewRoundTrips(Target own, Target other, int ofLookup, int ofJoin) throws Exception {
        try (Database here = Orders.in(own, 3_000);
                Database there = Orders.in(other, 3_000);
                Link toHere = Link.to(here, FAR);
                Link toThere = Link.to(there, FAR)) {
            Connection braid =
                    toHere.braid("braid.catalog.other.url", toThere.database().url());
            String table = table(other, there);
            AtomicInteger id = new AtomicInteger(1);
            Link.Work lookup =
                    () -> assertThat(Sql.rows(braid, "SELECT id FROM " + table + " WHERE id = " + id.incrementAndGet()))
                            .containsExactly(id.toString());
            Link.Work join = () -> assertThat(Sql.rows(braid, JOIN.formatted(table), id.incrementAndGet()))
                    .hasSize(id.get() - 1);

            assertThat(toHere.roundTripsAgain(lookup) + toThere.roundTripsAgain(lookup))
                    .isLessThanOrEqualTo(ofLookup);
            assertThat(toHere.roundTripsAgain(join) + toThere.roundTripsAgain(join))
                    .isLessThanOrEqualTo(ofJoin);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES,MYSQL,true", "POSTGRES,MARIADB,false", "MYSQL,POSTGRES,true", "POSTGRES,POSTGRES,false"})
    void followsEachChange(Target own, Target other, boolean autoCommit) throws SQLException {
        try (Database here = Orders.in(own, 3_000);
                Database there = Orders.in(other, 3_000)) {
            Connection braid = here.braid("braid.catalog.other.url", there.url());
            braid.setAutoCommit(autoCommit);
            String sql = JOIN.formatted(table(other, there));
            List<Link.Work> changes = List.of(
                    () -> there.execute(
                            "ALTER TABLE orders " + other.choose("ALTER amount TYPE", "MODIFY amount")
                                    + " DECIMAL(12, 4)",
                            "UPDATE orders SET amount = amount + 0.0001"),
                    () -> there.execute("ALTER TABLE orders ADD extra INT DEFAULT 7"),
                    () -> there.execute("ALTER TABLE orders DROP weight"),
                    () -> Sql.execute(braid, own.choose("SET TimeZone = 'Asia/Tokyo'", "SET time_zone = '+09:00'")),
                    () -> Sql.execute(
                            braid,
                            "ALTER TABLE orders " + own.choose("ALTER id TYPE", "MODIFY id") + " DECIMAL(9, 1)",
                            "UPDATE orders SET id = 0.5 WHERE id = 1"));
            for (Link.Work change : changes) {
                for (int run = 0; run < 3; run++) {
                    Sql.rows(braid, sql, 4);
                }
                List<String> before = Sql.rows(braid, sql, 4);
                change.run();

                // An alias makes it another statement, of which nothing is remembered.
                List<String> fresh =
                        Sql.rows(braid, sql.replace("o.id,", "o.id AS n" + changes.indexOf(change) + ","), 4);
                assertThat(Sql.rows(braid, sql, 4)).isEqualTo(fresh).isNotEqualTo(before);
            }
            assertThat(Sql.rows(braid, sql, 5_000)).hasSize(2_999);
            Sql.rows(braid, sql, 4);
            there.execute("DROP TABLE orders");
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> Sql.rows(braid, sql, 4))
                    .withMessageContaining("orders");
        }
    }

    static String table(Target target, Database database) {
        return "other." + target.choose("public", database.name()) + ".orders";
    }
}
