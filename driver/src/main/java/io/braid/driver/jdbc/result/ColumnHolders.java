package io.braid.driver.jdbc.result;

import io.braid.codegen.Template;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Sends each getter to the vendor's result set that holds the column, so that every value is the vendor's own. */
@Template(
        name = "RoutingResultSet",
        of = "java.sql.ResultSet",
        rules = {
            @Template.Rule(methods = "get\\w+\\(java.lang.String.*", body = "return {name}(findColumn({0}){rest});"),
            @Template.Rule(
                    methods = "get[BC]lob\\(int\\)",
                    body = "var row = locatorHolder({0});" + ColumnHolders.READ),
            @Template.Rule(methods = "get\\w+\\(int.*", body = "var row = holder({0});" + ColumnHolders.READ)
        })
abstract class ColumnHolders extends ReadOnlyResultSet {
    static final String READ = " return row == null ? {null} : row.{name}(position({0}){rest});";

    /** The result set that is positioned on the column's row, or null if an outer join made the column NULL. */
    abstract @Nullable ResultSet holder(int column) throws SQLException;

    /** The column's number in its holder. */
    abstract int position(int column);

    /** As {@link #holder}, for a value that may be read later through the user's connection. */
    abstract @Nullable ResultSet locatorHolder(int column) throws SQLException;
}
