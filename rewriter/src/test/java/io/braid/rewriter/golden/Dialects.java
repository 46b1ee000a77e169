package io.braid.rewriter.golden;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Product;

/** The dialects, by the names that golden files give them. */
final class Dialects {
    private Dialects() {}

    static Dialect named(String name) {
        return Dialect.of(
                switch (name) {
                    case "postgres" -> new Product("PostgreSQL", "15.20", "");
                    case "mysql" -> new Product("MySQL", "9.7.4", "");
                    case "mariadb" -> new Product("MariaDB", "10.11.0", "");
                    default -> new Product(name.replace('_', ' '), "1", "");
                });
    }
}
