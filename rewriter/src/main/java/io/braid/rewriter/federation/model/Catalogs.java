package io.braid.rewriter.federation.model;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableForm;
import java.sql.SQLException;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The sources that one statement can name. */
public interface Catalogs {
    /** The catalog with this name, which may be the connection's own; that one for null. */
    Catalog get(@Nullable Identifier name) throws SQLException;

    /** Looks a table up. An unquoted name is tried as {@code own} reads it, and then as the other source might store it. */
    default Input.Table table(Name table, TableForm form, Dialect own, Hints hints, Predicate<String> mentioned)
            throws SQLException {
        List<Identifier> parts = table.parts();
        Catalog catalog = get(parts.size() == 3 ? parts.get(0) : null);
        boolean hasImpliedSchema = parts.size() == 3 && parts.get(1).value().equalsIgnoreCase(catalog.impliedSchema());
        List<Identifier> path =
                hasImpliedSchema ? parts.subList(2, 3) : parts.subList(parts.size() == 3 ? 1 : 0, parts.size());
        Dialect dialect = catalog.dialect();
        List<UnaryOperator<String>> spellings = List.of(
                name -> own.label(new Identifier(name)),
                name -> name,
                name -> name.toLowerCase(Locale.ROOT),
                name -> name.toUpperCase(Locale.ROOT));
        for (String name : spellings.stream()
                .map(spelling -> path.stream()
                        .map(part -> dialect.quote(part.isQuoted() ? part.value() : spelling.apply(part.value())))
                        .collect(Collectors.joining(".")))
                .distinct()
                .toList()) {
            List<Catalog.StoredColumn> columns = catalog.columns(name, mentioned);
            if (!columns.isEmpty()) {
                Input.Table found = new Input.Table(catalog, name, columns, hints, form);
                if (!form.isWhole() && catalog.renderer().table(found, "t") == null) {
                    throw Errors.unsupported("the choice among the rows of " + table);
                }
                return found;
            }
        }
        throw Errors.invalid("There is no table " + table + ".", SqlState.UNDEFINED_TABLE.code());
    }

    /** The time zone in which the statement reads and shows times. */
    ZoneId zone() throws SQLException;

    default Meaning meaning() throws SQLException {
        return Meaning.OF_THE_TREE;
    }

    /** The value of a parameter, if it is just what the connection's own driver would send; or else that driver's reading of it. */
    Expr.Constant parameter(int number) throws SQLException;

    /** The elements of a parameter that is an array, or null. */
    default @Nullable List<Expr> elements(int number) throws SQLException {
        return null;
    }

    /** Has the connection's own server compute an expression with no column in it. Its clock then stands still for this statement. */
    default Expr.Constant evaluate(Sql expression, boolean readsClock) throws SQLException {
        throw Errors.unsupported(expression);
    }

    /** For a statement whose own server does not tell the time. */
    default Clock clock() {
        return Clock.systemUTC();
    }
}
