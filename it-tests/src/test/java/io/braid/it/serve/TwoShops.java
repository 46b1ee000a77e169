package io.braid.it.serve;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;

/**
 * Two equal databases, one of them behind a front. Its {@code crm} is a catalog on the other kind of server, and the other's is a schema, so a text
 * means the same in both. Under default settings, their range join is sped up.
 */
record TwoShops(Database direct, Database served, Database crm, Front front) implements AutoCloseable {
    static final String JOIN = " FROM points p JOIN ranges r ON p.x BETWEEN r.lo AND r.hi";
    static final String ACROSS = " FROM points p JOIN crm.people c ON c.id = p.id";

    private static final String PEOPLE =
            "CREATE TABLE %1$s (id INT PRIMARY KEY, name VARCHAR(20), paid DECIMAL(8, 2), born DATE)";
    private static final String ROWS =
            "INSERT INTO %1$s SELECT i, CONCAT('name ', i), i * 0.25, DATE '2000-01-01' FROM " + Orders.numbers(300);

    static TwoShops open(String... options) throws Exception {
        String[] own = {
            "CREATE TABLE points (id int PRIMARY KEY, x int)",
            "CREATE TABLE ranges (id int PRIMARY KEY, k int, lo int, hi int)",
            "INSERT INTO points SELECT i, i * 7919 % 24000 FROM generate_series(1, 20000) i",
            "INSERT INTO ranges SELECT i, i % 3, i * 12, i * 12 + 9 FROM generate_series(1, 2000) i",
            "CREATE TABLE notes (n int CHECK (n >= 0))",
            "ANALYZE"
        };
        Database direct = Target.POSTGRES.database(own);
        direct.execute("CREATE SCHEMA crm", PEOPLE.formatted("crm.people"), ROWS.formatted("crm.people"));
        Database served = Target.POSTGRES.database(own);
        Database crm = Target.MYSQL.database(PEOPLE.formatted("people"), ROWS.formatted("people"));
        Front front = Fronts.before(
                served,
                Stream.concat(Stream.of("-Dbraid.catalog.crm.url=" + crm.url()), Stream.of(options))
                        .toArray(String[]::new));
        return new TwoShops(direct, served, crm, front);
    }

    JdbcUrl directUrl() {
        return JdbcUrl.parse(direct.url());
    }

    /** Connects with pgjdbc alone. */
    Connection throughFront(String... properties) throws SQLException {
        return served.at(front.url()).stock(properties);
    }

    /** The way of the latest statement whose text has this in it. */
    String wayOf(String part) throws SQLException {
        try (Connection connection = throughFront()) {
            return Sql.rows(
                            connection,
                            "SELECT way FROM braid.runtime.queries WHERE strpos(query, ?) > 0 ORDER BY id DESC LIMIT 1",
                            part)
                    .get(0);
        }
    }

    @Override
    public void close() throws SQLException {
        try (direct;
                served;
                crm) {
            front.close();
        }
    }
}
