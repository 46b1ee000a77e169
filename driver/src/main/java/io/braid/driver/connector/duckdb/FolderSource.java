package io.braid.driver.connector.duckdb;

import io.braid.driver.config.BuiltInSource;
import io.braid.driver.files.Copies;
import io.braid.driver.files.Folder;
import io.braid.driver.spi.Probe;
import io.braid.driver.support.Resources;
import io.braid.rewriter.dialect.duckdb.FolderDialect;
import io.braid.rewriter.sql.SqlState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens a DuckDB database in memory that can reach one folder and the copies of its files, and no other file, no extension and no network. */
public final class FolderSource implements BuiltInSource {
    private static final AtomicLong SPILLS = new AtomicLong();

    @Override
    public boolean accepts(String url) {
        return FolderDialect.isFolder(url);
    }

    @Override
    public Connection connect(String url) throws SQLException {
        Path folder = Folder.at(url);
        Path copies;
        try {
            copies = Copies.directory();
        } catch (IOException e) {
            throw new SQLException("Cannot make a temporary directory: " + e.getMessage(), SqlState.IO_ERROR.code(), e);
        }
        new DuckDb.Provider().requirePresent();
        Properties settings = new Properties();
        settings.setProperty("memory_limit", "512MB");
        settings.setProperty(
                "temp_directory",
                copies.resolve("spill-" + SPILLS.incrementAndGet()).toString());
        settings.setProperty("max_temp_directory_size", "4GB");
        Connection connection = DuckDbNative.connect(settings);
        try {
            Probe.execute(
                    connection,
                    "SET TimeZone = 'UTC'; SET allowed_directories = ["
                            + Stream.of(folder, copies)
                                    .map(path ->
                                            DuckDbText.string(path + File.separator) + ", " + DuckDbText.file(path))
                                    .collect(Collectors.joining(", "))
                            + "]; SET enable_external_access = false; SET lock_configuration = true");
            return connection;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, connection);
            throw e;
        }
    }
}
