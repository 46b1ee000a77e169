package io.braid.driver.spi;

import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The connection's own server, for the length of one statement that it finishes. Whatever it sets up there is private to the
 * connection, and is gone after {@link #end}.
 */
public interface Stage extends Host {
    /** A result's columns. {@code format} decodes rows of the server's text; it is null if the driver cannot be given any. */
    record Shape(ResultSetMetaData columns, @Nullable RowFormat format) {}

    /** Adds a text to the statement's parameters, and returns its marker. */
    interface Values {
        Sql add(String text);
    }

    /** One table's rows on their way. */
    interface Load extends AutoCloseable {
        void add(@Nullable String[] row) throws SQLException;

        /** The characters that stay in memory, here or at the server, until the statement ends. */
        long heldCharacters();

        /** The rows as a subquery. {@code guard} is one of {@link #guard}'s conditions, or empty. */
        Sql finish(Sql guard) throws SQLException;

        /** Gives up a load that has not finished. */
        @Override
        default void close() throws SQLException {}
    }

    /** The settings that shape a query's rows, as {@link CatalogAccess#imitate} takes them. */
    Map<String, String> settings() throws SQLException;

    /** Declines if a result that is made elsewhere could not be what this session would have been sent. */
    default void requireUsualResults() throws SQLException, Declined {}

    /** Declines unless each function that the query calls, and this server has, depends on nothing but its arguments and the {@link #settings}. */
    void requirePortableCalls(Query query) throws SQLException, Declined;

    /** A table's columns with no rows, as a subquery with no parameters. */
    Sql withoutRows(List<ShippedColumn> columns);

    /** The same in a form that fails if it is read. */
    default Sql unreadable(List<ShippedColumn> columns) {
        throw new UnsupportedOperationException("Only a server behind the front needs this");
    }

    /** Has the server check a statement without running it. Null if it is no query, or its columns cannot be told. */
    @Nullable
    Shape describe(Query statement, RemoteQuery.Bindings bindings) throws SQLException;

    /** Whether the server has refused a statement for the type of a value. */
    default boolean isTypeError(SQLException failure) {
        return false;
    }

    boolean isUnknownFunction(SQLException failure);

    /** Whether this failure has led it to {@linkplain #adopt adopt} columns in another way, which is worth a try. */
    default boolean learnsFrom(SQLException failure) throws SQLException {
        return false;
    }

    /** Stops the session's clock until the end, so that what is pushed down and the statement agree on the time. */
    void holdClock() throws SQLException, Declined;

    /** Whether a write can be undone if its guard fails. */
    default boolean guardsWrites() throws SQLException {
        return false;
    }

    /** A condition that fails the statement if {@code query} gives any text but these. */
    default Sql guard(Sql query, List<String> keys, Values parameters) throws SQLException {
        return Sql.EMPTY;
    }

    default boolean isFailedGuard(SQLException failure) {
        return false;
    }

    /** How much more it costs to ship a row to this server and join it there than on the fastest. */
    default double relativeCost() {
        return 1;
    }

    /** When the rows of a catalog go into a temporary table. */
    enum Tables {
        NEVER,
        /** Only for many rows, or for values that no parameter can hold, as the program's transaction would keep something of it. */
        IF_NEEDED,
        IF_FASTER
    }

    Tables tables() throws SQLException;

    /** A load into a temporary table, or null if the session may not have one. */
    @Nullable
    Load intoTable(ShippedTable table) throws SQLException;

    Load intoParameters(ShippedTable table, Values parameters) throws SQLException;

    /** Why only a temporary table can hold this value, with the remedy; null if a parameter can too. */
    default @Nullable String whyNoParameter(ShippedColumn column, String text) throws SQLException {
        return null;
    }

    /** Sets one of the {@link Values}. */
    default void bind(PreparedStatement statement, int index, String text) throws SQLException {
        statement.setString(index, text);
    }

    /** Readies a statement that Braid has prepared. */
    default void configure(PreparedStatement statement) throws SQLException {}

    /** A value of the local engine's as the server would have sent it in a column of this result. */
    default String print(String text, Type type, ResultSetMetaData result, int column) throws SQLException {
        return text;
    }

    /** A query for the collations of a subquery's columns, which gives one row though the subquery has none. */
    Sql collationsOf(List<String> quotedColumns, Sql subquery);

    /** A computed column of a result, in the form in which its values could be sent back; null if none is known. */
    @Nullable
    ShippedColumn computed(ResultSetMetaData result, int column, @Nullable String collation) throws SQLException;

    /** What selects a column as a text that loses nothing, with <code>{0}</code> for the column; null if nothing does. */
    @Nullable
    String wholeText(ShippedColumn column) throws SQLException;

    /** A statement that does nothing, and gives no result. */
    String nothing();

    /** Whether anything waits for {@link #end}, so that the statement's result must first be in hand. */
    boolean isSetUp();

    /** Looks at the plan of a statement in which more shipped rows may match than the server expects: they were narrowed by keys, or have no statistics. */
    default void avoidRescans(RemoteQuery statement) throws SQLException {}

    /** The connection must be free. After a failure, the user's transaction is as it was before the statement. */
    void end(boolean succeeded) throws SQLException;
}
