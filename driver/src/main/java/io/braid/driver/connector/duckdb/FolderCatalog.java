package io.braid.driver.connector.duckdb;

import static java.util.Objects.requireNonNull;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.files.FileColumn;
import io.braid.driver.files.Folder;
import io.braid.driver.spi.ConcurrentChange;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder in a statement across databases. A table is read through a temporary view, and listed as the empty table behind that. */
final class FolderCatalog extends StandardCatalog {
    private static final Logger LOG = LoggerFactory.getLogger(FolderCatalog.class);
    private static final String SCHEMA = "main";
    private static final int FILES_SHOWN = 20;
    // All that DuckDB's driver says of an error in the first rows of a stream.
    private static final String MESSAGE_LOST = "Invalid result set";

    private static final String OVERFLOW = "Out of Range Error";

    private final Map<String, FileTable> read = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final FolderMetadata tables;

    FolderCatalog(Source.User user, Source source) {
        super(user, source);
        this.tables = (FolderMetadata) source.metadata();
    }

    /** Only Braid's own queries reach it, and the rollback takes back the views and tables. */
    @Override
    public void beginReadOnly() throws SQLException {
        connection.setAutoCommit(false);
    }

    @Override
    public List<Catalog.StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException {
        Name name = FolderMetadata.tableIn("FROM " + table, user.dialect());
        String own = name.last().value();
        if (!SCHEMA.equalsIgnoreCase(requireNonNull(name.qualifier()).value())) {
            throw tables.folder().noSuchTable(own);
        }
        Folder.Entry entry = tables.folder().find(own);
        FileTable found = read.get(own);
        if (found == null) {
            found = tables.read(entry);
            read.put(own, found);
            Probe.execute(connection, "CREATE TEMPORARY VIEW " + DuckDbText.name(own) + " AS " + found.query());
        }
        if (!found.files().equals(tables.folder().open(entry))) {
            throw ConcurrentChange.error(entry.path().getFileName() + " changed while it was being read");
        }
        return found.columns().stream().map(FolderCatalog::column).toList();
    }

    @Override
    public List<String> warnings() {
        return read.values().stream()
                .flatMap(table ->
                        Stream.concat(table.files().leftOut().stream().limit(FILES_SHOWN), table.warnings().stream()))
                .distinct()
                .toList();
    }

    @Override
    public void prepareListing(Predicate<String> wanted, boolean withColumns) throws SQLException {
        for (Folder.Entry entry : tables.folder().entries().stream()
                .filter(each -> wanted.test(each.table()))
                .toList()) {
            String columns = "unread INTEGER";
            try {
                columns = !withColumns
                        ? columns
                        : tables.read(entry).columns().stream()
                                .map(column -> DuckDbText.name(column.name()) + " " + listed(column.type()))
                                .collect(Collectors.joining(", "));
            } catch (SQLException unreadable) {
                LOG.warn("{}", unreadable.getMessage());
                connection.rollback();
                prepareListing(wanted.and(name -> !name.equals(entry.table())), true);
                return;
            }
            Probe.execute(
                    connection, "CREATE TABLE IF NOT EXISTS " + DuckDbText.name(entry.table()) + " (" + columns + ")");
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
        if (String.valueOf(failure.getMessage()).contains(OVERFLOW)) {
            return new SQLDataException(failure.getMessage(), SqlState.OUT_OF_RANGE.code(), failure);
        }
        List<String> doubts = read.values().stream()
                .flatMap(table -> table.columns().stream())
                .map(FileColumn::whyUnreadable)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (!doubts.isEmpty() && String.valueOf(failure.getMessage()).contains(MESSAGE_LOST)) {
            return new SQLDataException(String.join(" ", doubts), SqlState.INVALID_TEXT.code(), failure);
        }
        return failure.getSQLState() != null
                ? failure
                : failure(
                        read.values().stream()
                                .map(table -> table.files().origin().file())
                                .distinct()
                                .collect(Collectors.joining(" or ")),
                        failure);
    }

    /** DuckDB's own advice names options that a user of Braid cannot set. */
    static SQLException failure(String file, SQLException cause) {
        String message = String.valueOf(cause.getMessage());
        String reason = message.contains(MESSAGE_LOST)
                ? "it is damaged, or changed while it was being read."
                : message.lines()
                        .filter(line -> !line.startsWith("Original Line"))
                        .takeWhile(line -> !line.isBlank() && !line.startsWith("Possible"))
                        .collect(Collectors.joining(". "))
                        .replaceFirst("^[\\w ]+ Error: ", "");
        return new SQLDataException(
                reason.startsWith("Cannot read ") ? reason : "Cannot read " + file + ": " + reason,
                SqlState.INVALID_TEXT.code(),
                cause);
    }

    private static Catalog.StoredColumn column(FileColumn column) {
        Type type = column.type().equals(Type.TEXT) ? Type.of(Type.Kind.VARCHAR) : column.type();
        Catalog.Quirk quirk = column.isEmpty() ? Catalog.Quirk.NO_VALUES : Catalog.Quirk.MIXED;
        return new Catalog.StoredColumn(
                column.name(),
                type,
                TypeMapping.AS_IT_IS,
                column.isEmpty() || column.whyUnordered() != null
                        ? new Catalog.Declared("varchar", null, quirk, column.whyUnordered(), null, false, false, false)
                        : null);
    }

    private static String listed(Type type) {
        if (type.isList()) {
            return listed(type.element()) + "[]";
        }
        return type.equals(Type.JSON) || type.is(Type.Kind.UUID) ? type.name() : FileTable.typeName(type);
    }
}
