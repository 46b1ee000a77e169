package io.braid.driver.config;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.ServiceLoader;

/** A kind of catalog that has no JDBC URL of its own. Each is found by {@link ServiceLoader}. */
public interface BuiltInSource {
    static Optional<BuiltInSource> of(String url) {
        return ServiceLoader.load(BuiltInSource.class, BuiltInSource.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(source -> source.accepts(url))
                .findFirst();
    }

    boolean accepts(String url);

    Connection connect(String url) throws SQLException;
}
