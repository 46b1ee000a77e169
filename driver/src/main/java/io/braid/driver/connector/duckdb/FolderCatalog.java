package io.braid.driver.connector.duckdb;

import static java.util.Objects.requireNonNull;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.ConcurrentChange;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Name;
import java.nio.file.Path;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder in a statement across databases. A table is read through a temporary view, and listed as the empty table behind that. */
final class FolderCatalog extends StandardCatalog {
    private static final Logger LOG = LoggerFactory.getLogger(FolderCatalog.class);
    private static final String SCHEMA = "main";
    private static final int TABLES_SHOWN = 20;

    private final Map<Path, FileTable> read = new LinkedHashMap<>();

    FolderCatalog(Source.User user, Source source) {
        super(user, source);
    }

    /** Only Braid's own queries reach it, and the rollback takes back the views and tables. */
    @Override
    public void beginReadOnly() throws SQLException {
        connection.setAutoCommit(false);
    }

    @Override
    public List<Catalog.Column> columns(String table, Predicate<String> mentioned) throws SQLException {
        Folder folder = FolderMetadata.folderOf(user);
        Name name = FolderMetadata.tableIn("FROM " + table, user.dialect());
        Folder.Entry entry =
                SCHEMA.equalsIgnoreCase(requireNonNull(name.qualifier()).value())
                        ? folder.find(name.last().value()).orElse(null)
                        : null;
        if (entry == null) {
            throw new SQLSyntaxErrorException(
                    "There is no table " + name.last().value() + " in the folder " + folder.path()
                            + ". Its tables, in the schema main, are: "
                            + folder.entries().stream()
                                    .limit(TABLES_SHOWN)
                                    .map(Folder.Entry::table)
                                    .collect(Collectors.joining(", "))
                            + ".",
                    SqlState.UNDEFINED_TABLE.code());
        }
        FileTable found = FileTable.of(folder, entry, connection);
        FileTable earlier = read.putIfAbsent(entry.path(), found);
        if (earlier == null) {
            Probe.execute(
                    connection, "CREATE TEMPORARY VIEW " + DuckDbText.name(entry.table()) + " AS " + found.query());
        } else if (!earlier.files().equals(found.files())) {
            throw ConcurrentChange.error(entry.path().getFileName() + " changed while it was being read");
        }
        return super.columns(table, mentioned);
    }

    @Override
    public void prepareListing(Predicate<String> tables, boolean withColumns) throws SQLException {
        Folder folder = FolderMetadata.folderOf(user);
        for (Folder.Entry entry : folder.entries().stream()
                .filter(each -> tables.test(each.table()))
                .toList()) {
            String query = "SELECT 0 AS unread";
            try {
                query = withColumns ? FileTable.of(folder, entry, connection).query() : query;
            } catch (SQLException unreadable) {
                LOG.warn("{}", unreadable.getMessage());
                connection.rollback();
                prepareListing(tables.and(name -> !name.equals(entry.table())), true);
                return;
            }
            Probe.execute(
                    connection,
                    "CREATE TABLE IF NOT EXISTS " + DuckDbText.name(entry.table()) + " AS FROM (" + query
                            + ") LIMIT 0");
        }
    }

    @Override
    public boolean rechecksTypes() {
        return true;
    }

    @Override
    public String onlySchema() {
        return SCHEMA;
    }

    @Override
    public SQLException standardise(SQLException failure) {
        List<String> doubts =
                read.values().stream().flatMap(table -> table.doubts().stream()).toList();
        if (!doubts.isEmpty() && String.valueOf(failure.getMessage()).contains(FileTable.MESSAGE_LOST)) {
            return new SQLDataException(String.join(" ", doubts), SqlState.INVALID_TEXT.code(), failure);
        }
        return failure.getSQLState() != null
                ? failure
                : FileTable.failure(
                        read.keySet().stream()
                                .map(path -> path.getFileName().toString())
                                .collect(Collectors.joining(" or ")),
                        failure);
    }

    @Override
    protected Catalog.Column column(String table, ResultSetMetaData metaData, int column) throws SQLException {
        return DuckDbCatalog.widened(super.column(table, metaData, column));
    }
}
