package io.braid.rewriter.federation.model;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source of a federated statement. The driver implements it, and connects when it is first asked something. */
public interface Catalog {
    /**
     * A column.
     *
     * @param sql an expression that gives its value as that type, with <code>{0}</code> for the qualified column
     * @param declared null if only JDBC describes it
     */
    record StoredColumn(
            String name, Type type, String sql, @Nullable Declared declared) {
        /** Stands in a table that has no columns. */
        public static final StoredColumn NONE = new StoredColumn(
                "", Type.INTEGER, "1", new Declared("integer", null, null, null, null, false, true, false));

        public StoredColumn(String name, Type type, String sql) {
            this(name, type, sql, null);
        }

        public boolean isInPrimaryKey() {
            return declared != null && declared.isInPrimaryKey();
        }

        public boolean hasNoNulls() {
            return declared != null && declared.hasNoNulls() && sql.equals(TypeMapping.AS_IT_IS);
        }

        /** Whether a name finds it, but no star does. */
        public boolean isInvisible() {
            return declared != null && declared.isInvisible();
        }

        public @Nullable Quirk quirk() {
            return declared == null ? null : declared.quirk();
        }
    }

    /**
     * A column as its source declares it.
     *
     * @param type in the source's own SQL, with any domain replaced by its base
     * @param collation null for the default
     * @param quirk what its {@link Type} does not convey, if anything
     * @param typeDefinition equal in two databases that have the same type; null for one that is built in
     * @param collationDefinition the same for its collation
     * @param hasNoNulls whether its source is known to keep NULL out of it
     */
    record Declared(
            String type,
            @Nullable String collation,
            @Nullable Quirk quirk,
            @Nullable String typeDefinition,
            @Nullable String collationDefinition,
            boolean isInPrimaryKey,
            boolean isInvisible,
            boolean hasNoNulls) {
        private static final Pattern SIZES = Pattern.compile("^[\\w ]+\\((\\d+(?:,-?\\d+)?)\\)");

        /** For a column of a query's result that passes it on. */
        public Declared inResult() {
            return new Declared(type, collation, quirk, typeDefinition, collationDefinition, false, false, false);
        }

        /** The numbers in its type, such as a precision and a scale. */
        public List<Integer> sizes() {
            Matcher sizes = SIZES.matcher(type);
            return sizes.find()
                    ? Stream.of(sizes.group(1).split(",", -1))
                            .map(Integer::valueOf)
                            .toList()
                    : List.of();
        }
    }

    /** A way in which a column's values behave that their type does not tell. */
    enum Quirk {
        /** A language's rules give their order and their letter case. */
        ORDER,
        /** Different texts may be equal. */
        EQUALITY,
        /** A row whose fields are all NULL passes {@code IS NULL}. */
        NULL_TEST,
        /** The driver is set to give another value in place of the zero date. */
        ZERO_REPLACED,
        /** A text, most of whose values look like numbers or dates. Its {@code typeDefinition} tells the user so. */
        MIXED,
        /** A text, but only for want of any value. */
        NO_VALUES
    }

    /** The name that the user gave it, or null for the connection's own source. */
    @Nullable
    String name();

    Dialect dialect() throws SQLException;

    /** Whether it reads SQL just as the connection's own server does: the same product, locale and settings. */
    default boolean isAlike() {
        return false;
    }

    /** Declines unless the user's text would mean here what it means on the own server. It may name these types besides the built-in ones. */
    default void requireSameReading(Span text, Set<String> types) throws Declined {
        throw new Declined("it is not like the connection's own server");
    }

    /** As {@link SourceMetadata#estimate}, but empty if the source has none. It may be one that a small statement got a moment ago. */
    Optional<Estimate> estimate(Sql query) throws SQLException, Declined;

    /** A few rows as text, and the JDBC types of their columns. */
    record Answer(List<Integer> types, List<List<@Nullable String>> rows) {}

    /** Runs a query whose answer helps to plan. */
    default Answer ask(Sql query) throws SQLException, Declined {
        throw new Declined("its source is asked no questions");
    }

    /** As {@link SourceMetadata#table}, and it may be as old. */
    @Nullable
    TableMetadata table(Name name) throws SQLException, Declined;

    /**
     * The columns of a table, or none if there is no such table.
     *
     * @param table its name, quoted for the source
     * @param mentioned whether the statement may use a column, and so whether its type is worth a closer look
     */
    List<StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException;

    /** For a source that has no schemas, the one that statements name in their place. It is left out of what the source is sent. */
    default @Nullable String impliedSchema() throws SQLException {
        return null;
    }

    default Renderer renderer() throws SQLException {
        return dialect() instanceof Renderer.Provider provider
                ? provider.renderer(this)
                : new ColumnsOnly(dialect().name());
    }

    /** The form in which the own server takes a column, if that is settled already. */
    default Optional<Host.ShippedColumn> asShipped(StoredColumn column) throws SQLException {
        return Optional.empty();
    }

    /** For a copy of a view: whose it is, and how old. */
    default Optional<String> asCopy() {
        return Optional.empty();
    }

    /** Whether the source changes letter case as PostgreSQL does under the C.UTF-8 locale. */
    boolean hasUnicodeCase() throws SQLException;
}
