package io.braid.driver.connector.duckdb;

import io.braid.driver.config.BuiltInSource;
import io.braid.driver.spi.Probe;
import io.braid.driver.support.Resources;
import io.braid.rewriter.dialect.duckdb.FolderDialect;
import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** Opens a DuckDB database in memory that can reach one folder, and no other file, no extension and no network. */
public final class FolderSource implements BuiltInSource {
    @Override
    public boolean accepts(String url) {
        return FolderDialect.isFolder(url);
    }

    @Override
    public Connection connect(String url) throws SQLException {
        Folder folder = Folder.at(url);
        new DuckDb.Provider().requirePresent();
        Properties settings = new Properties();
        settings.setProperty("memory_limit", "512MB");
        settings.setProperty("temp_directory", "");
        Connection connection = DuckDbNative.connect(settings);
        try {
            Probe.execute(
                    connection,
                    "SET TimeZone = 'UTC'; SET allowed_directories = ["
                            + DuckDbText.string(folder.path() + File.separator) + ", " + DuckDbText.file(folder.path())
                            + "];" + " SET enable_external_access = false; SET lock_configuration = true");
            return connection;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, connection);
            throw e;
        }
    }
}
