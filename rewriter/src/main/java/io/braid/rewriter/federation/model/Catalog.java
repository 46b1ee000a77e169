package io.braid.rewriter.federation.model;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.SourceMetadata;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One source of a federated statement. The driver implements it, and connects when it is first asked something. */
public interface Catalog {
    /**
     * A column.
     *
     * @param sql an expression that gives its value as that type, with <code>{0}</code> for the qualified column
     * @param declared null if the source is not of a kind that rows are shipped to
     */
    record Column(
            String name, Type type, String sql, @Nullable Declared declared) {
        public Column(String name, Type type, String sql) {
            this(name, type, sql, null);
        }

        public @Nullable Quirk quirk() {
            return declared == null ? null : declared.quirk();
        }
    }

    /**
     * A column's type and collation in its source's own SQL, for a server that speaks the same.
     *
     * @param type null if another database would not know it by its name
     * @param collation null for the default
     * @param quirk what its {@link Type} does not convey, if anything
     */
    record Declared(
            @Nullable String type,
            @Nullable String collation,
            @Nullable Quirk quirk) {}

    /** A way in which a column's values behave that only a server of their own kind can follow. */
    enum Quirk {
        /** A language's rules give their order and their letter case. */
        ORDER,
        /** Different texts may be equal. */
        EQUALITY,
        /** A row whose fields are all NULL passes {@code IS NULL}. */
        NULL_TEST
    }

    /** The name that the user gave it, or null for the connection's own source. */
    @Nullable
    String name();

    Dialect dialect() throws SQLException;

    SourceMetadata metadata() throws SQLException;

    /**
     * The columns of a table, or none if there is no such table.
     *
     * @param table its name, quoted for the source
     * @param mentioned whether the statement may use a column, and so whether its type is worth a closer look
     */
    List<Column> columns(String table, Predicate<String> mentioned) throws SQLException;

    default Renderer renderer() throws SQLException {
        return dialect() instanceof Renderer.Provider provider
                ? provider.renderer(this)
                : new ColumnsOnly(dialect().name());
    }

    /** Whether the source changes letter case as PostgreSQL does under the C.UTF-8 locale. */
    boolean hasUnicodeCase() throws SQLException;
}
