package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL with which a server takes other catalogs' rows as parameters, one for each column. It needs no privilege, and leaves nothing behind. */
public interface ShippingSyntax {
    /** A dialect whose servers can finish a statement across databases. */
    interface Provider {
        ShippingSyntax shippingSyntax();
    }

    /** One column as the server is to see it. */
    record Column(String name, String type, @Nullable String collation) {}

    /** The server's name for another source's type; null if none compares as that does. */
    @Nullable
    String typeName(Type type);

    /** A subquery, without an alias, whose parameters are numbered from {@code firstParameter}. */
    Sql relation(List<Column> columns, int firstParameter);

    /** Whether a table's alias starts at this token. */
    boolean startsAlias(Span text, int index);

    /** Adds a value's text to a parameter that is being built, and was empty at first. */
    void append(StringBuilder parameter, @Nullable String value);

    String finish(StringBuilder parameter);
}
