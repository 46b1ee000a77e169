package io.braid.it.files;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A temporary folder as the catalog {@code files} of an empty database. In a query, {@code ~} stands for {@code files.main.}. */
final class FileCatalog implements AutoCloseable {
    final Path folder;
    private final Database own;
    private final List<String> warnings = new ArrayList<>();

    FileCatalog(Path folder, Target target, String... setup) throws SQLException {
        this.folder = folder;
        this.own = target.database(setup);
    }

    Path write(String name, String text) throws IOException {
        return write(name, text.getBytes(StandardCharsets.UTF_8));
    }

    Path write(String name, byte[] bytes) throws IOException {
        return Files.write(place(name), bytes);
    }

    /** Writes what a query of DuckDB's gives. */
    void parquet(String name, String query) throws IOException, SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            Sql.execute(duckDb, "COPY (" + query + ") TO '" + place(name) + "' (FORMAT parquet)");
        }
    }

    /** Each option is a name, after {@code braid.catalog.files.}, an equals sign and a value. */
    Connection connect(String... options) throws SQLException {
        List<String> properties = new ArrayList<>(List.of("braid.catalog.files.url", "file:" + folder));
        Stream.of(options)
                .filter(option -> !option.isEmpty())
                .forEach(option -> properties.addAll(List.of(("braid.catalog.files." + option).split("=", 2))));
        return own.braid(properties.toArray(String[]::new));
    }

    List<String> rows(String query, String... options) throws SQLException {
        warnings.clear();
        try (Connection braid = connect(options);
                Statement statement = braid.createStatement()) {
            List<String> rows = statement.execute(query.replace("~", "files.main."))
                    ? Sql.rows(statement.getResultSet())
                    : List.of();
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                warnings.add(warning.getMessage());
            }
            return rows;
        }
    }

    /** Those of the last query, a line each. */
    String warnings() {
        return String.join("\n", warnings);
    }

    @Override
    public void close() throws SQLException {
        own.close();
    }

    private Path place(String name) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return folder.resolve(name);
    }
}
