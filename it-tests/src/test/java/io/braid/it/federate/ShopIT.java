package io.braid.it.federate;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** An analyst's queries give what they would if all the tables were in the connection's own database. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ShopIT {
    // Which of several texts that are equal a group shows, and the order of an aggregate's values, are left open.
    private static final Set<String> OPEN = Set.of("group-by-coupon", "array-agg-plain");

    private static ShopDatabases shop;

    @BeforeAll
    static void load() throws Exception {
        shop = new ShopDatabases();
    }

    @AfterAll
    static void drop() throws SQLException {
        shop.close();
    }

    /** With a threshold of 0, every table that may be a temporary one is. */
    @ParameterizedTest
    @CsvSource({
        "POSTGRES, auto, 50000",
        "POSTGRES, server, 0",
        "POSTGRES, local, 50000",
        "MYSQL, auto, 50000",
        "MARIADB, server, 0",
        "MYSQL, local, 50000",
        "MARIADB, local, 0"
    })
    void asTheOwner(Target target, String joinAt, String threshold) throws Exception {
        Database own = target.choose(shop.postgres, shop.mysql);
        check(
                target,
                own.at(JdbcUrl.parse(own.url())
                        .withScheme(
                                target == Target.MARIADB
                                        ? "mariadb"
                                        : JdbcUrl.parse(own.url()).scheme())),
                joinAt,
                threshold);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void asAnAccountThatMayOnlySelect(Target target) throws Exception {
        try (ScratchUser reader = ScratchUser.create(target, target.choose(shop.postgres, shop.mysql), "reader")) {
            if (target == Target.POSTGRES) {
                reader.grant("USAGE ON SCHEMA shop");
                reader.grant("SELECT ON ALL TABLES IN SCHEMA public, shop");
                shop.postgres.execute("ALTER ROLE " + reader.name() + " SET default_transaction_read_only = on");
            } else {
                reader.grant("SELECT ON " + shop.mysql.name() + ".*");
                reader.grant("SELECT ON " + shop.mysqlCopies.name() + ".*");
            }
            check(target, reader.view(), "auto", "50000");
        }
    }

    private static void check(Target target, Database own, String joinAt, String threshold) throws Exception {
        Tally tally = new Tally("The shop on " + target + " with " + joinAt);
        String server = target.choose("postgres", "mysql");
        try (Connection stock = own.stock();
                Connection braid = own.braid(
                        "braid.catalog.app.url",
                        shop.mysql.url(),
                        "braid.catalog.dw.url",
                        shop.postgres.url(),
                        "braid.joinAt",
                        joinAt,
                        "braid.threshold",
                        threshold)) {
            String session = target.choose("SET TIME ZONE 'America/New_York'", "SET time_zone = '+05:30'");
            Sql.execute(stock, session);
            Sql.execute(braid, session);
            for (Map.Entry<String, String> query : ShopDatabases.queries("from-" + server, "more-from-" + server)
                    .entrySet()) {
                Answer expected = Answer.of(stock, shop.onCopies(query.getValue()));
                Answer actual = Answer.of(braid, shop.across(query.getValue()));
                if (joinAt.equals("local") && actual.error() instanceof SQLFeatureNotSupportedException) {
                    tally.count("refused");
                } else if (OPEN.contains(query.getKey())
                        && !actual.failed()
                        && actual.rows().size() == expected.rows().size()) {
                    tally.count(actual.way());
                } else {
                    actual.differenceFromCopy(expected, query.getValue().matches("(?is).*\\border by\\b[^()]*"))
                            .ifPresentOrElse(
                                    difference -> tally.fault(query.getKey(), difference),
                                    () -> tally.count(actual.failed() ? "the same error" : actual.way()));
                }
            }
        }
        tally.conclude(joinAt.equals("local") ? "federated" : "shipped");
    }
}
