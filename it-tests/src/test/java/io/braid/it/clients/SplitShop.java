package io.braid.it.clients;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/**
 * Orders in one database, and their customers in the catalog {@code crm}, on the other kind of server.
 *
 * @param url names a file that has the catalog and the saved view {@code regions}
 * @param regions the rows of {@link #REGIONS}, as the stock driver gives them from a copy of the customers
 */
record SplitShop(Database own, Database crm, String url, List<String> regions) implements AutoCloseable {
    static final String REGIONS =
            "SELECT c.region, count(*) AS n FROM orders o JOIN crm.customers c ON c.id = o.customer GROUP BY c.region ORDER BY c.region";

    static SplitShop on(Target target, Path directory) throws SQLException, IOException {
        String customers =
                "CREATE TABLE %s AS SELECT i AS id, CONCAT('region ', MOD(i, 3)) AS region FROM " + Orders.numbers(500);
        Database own = Orders.in(target, 5_000, customers.formatted("copied"));
        Database crm = target.choose(Target.MYSQL, Target.POSTGRES).database(customers.formatted("customers"));
        Path file = Files.writeString(
                directory.resolve("braid.properties"),
                "braid.catalog.crm.url=" + crm.url() + "\nbraid.view.regions=" + REGIONS);
        return new SplitShop(
                own,
                crm,
                own.braidUrl() + "&braid.properties=" + file,
                Sql.rows(own.stock(), REGIONS.replace("crm.customers", "copied")));
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url);
    }

    @Override
    public void close() throws SQLException {
        try (own) {
            crm.close();
        }
    }
}
