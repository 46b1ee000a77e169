package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Mentions;
import io.braid.rewriter.federation.model.ShippingSyntax;
import io.braid.rewriter.plan.explain.PlanPrinter;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A statement for the connection's own server to finish. Only the names of the catalogs' tables are replaced, so it needs no parser.
 *
 * @param statement its parameters are the user's, and after those each table's columns in turn
 */
public record Shipment(Sql statement, List<ShippedTable> tables, ShippingSyntax syntax) {
    private static final Set<String> AFTER_STAR = Set.of("from", ",", ")");

    /** {@code isPrepared} tells whether the user's text already has its question marks escaped. */
    public static Shipment of(
            Query query, boolean isPrepared, Set<String> lowerCaseCatalogs, Catalogs catalogs, ShippingSyntax syntax)
            throws SQLException {
        Span text = query.statement();
        Mentions mentions = new Mentions(text);
        Splice splice = query.splice();
        List<ShippedTable> tables = new ArrayList<>();
        for (Name name : TableNames.in(text)) {
            if (name.parts().size() != 3
                    || !lowerCaseCatalogs.contains(name.parts().get(0).value().toLowerCase(Locale.ROOT))) {
                continue;
            }
            Input.Table found = catalogs.table(name, query.dialect(), Hints.NONE, column -> false);
            int next = name.span().to();
            boolean hasAlias = syntax.startsAlias(text, next);
            int exposed = !hasAlias ? next - 1 : text.is(next, "as") ? next + 1 : next;
            boolean needsAll = usesWholeRow(text, exposed, found);
            ShippedTable table = ShippedTable.of(
                    found,
                    found.columns().stream()
                            .filter(column -> needsAll || mentions.hasName(column.name()))
                            .toList(),
                    column -> label(column, found, query),
                    query.dialect(),
                    mentions,
                    syntax);
            if (!tables.contains(table)) {
                tables.add(table);
            }
            int before = tables.subList(0, tables.indexOf(table)).stream()
                    .mapToInt(earlier -> earlier.columns().size())
                    .sum();
            splice.replace(
                    name.span(),
                    Sql.format(
                            "%s%s",
                            syntax.relation(table.columns(), query.parameterCount() + before + 1),
                            Sql.of(hasAlias ? " " : " AS " + name.last().text() + " ")));
        }
        for (int i = 0; i < text.size() && !isPrepared; i++) {
            if (text.text(i).matches("[^\\w'\"$]*\\?[^\\w'\"$]*")) {
                splice.replace(text.slice(i, i + 1), Sql.of(text.text(i).replace("?", "??")));
            }
        }
        return new Shipment(splice.render(text), tables, syntax);
    }

    /** The plan, with the reason why the statement is not computed locally. */
    public List<String> lines(Dialect own, String reason) throws SQLException {
        List<String> lines = new ArrayList<>(List.of(
                "== Physical Plan ==", "Ship " + own.language(), "  Remote: " + PlanPrinter.oneLine(statement.text())));
        for (ShippedTable table : tables) {
            lines.add("+- Scan " + table.catalog().dialect().language() + " "
                    + table.catalog().name());
            lines.add("     Remote: " + PlanPrinter.oneLine(table.query()));
        }
        lines.addAll(List.of("== Declined ==", "Federate: " + PlanPrinter.oneLine(reason)));
        return lines;
    }

    /** Whether the statement may use columns that it does not name: by a star, by position, or by the row as a value. */
    private static boolean usesWholeRow(Span text, int exposed, Input.Table table) {
        if (!text.isName(exposed) || text.is(exposed + 1, "(") || text.mentions("natural") || text.mentions("table")) {
            return true;
        }
        String name = Identifier.at(text, exposed).value();
        for (int i = 0; i < text.size(); i++) {
            boolean isStar = text.is(i, "*") && !text.is(i - 1, "(") && text.isAny(i + 1, AFTER_STAR);
            // The alias of a join in parentheses can rename its columns, or stand for its row.
            boolean isJoinAlias = text.is(i, "(")
                    && text.isName(text.skip(i))
                    && text.slice(i + 1, text.skip(i) - 1).find("join") >= 0
                    && text.slice(i + 1, text.skip(i) - 1).find("select") < 0;
            boolean isRow = i != exposed
                    && text.isName(i)
                    && !text.is(i - 1, ".")
                    && Identifier.at(text, i).value().equalsIgnoreCase(name)
                    && !namesColumn(text, i + 1, table);
            if (isStar || isJoinAlias || isRow) {
                return true;
            }
        }
        return false;
    }

    private static boolean namesColumn(Span text, int dot, Input.Table table) {
        return text.is(dot, ".")
                && text.isName(dot + 1)
                && table.columns().stream()
                        .anyMatch(column -> column.name()
                                .equalsIgnoreCase(Identifier.at(text, dot + 1).value()));
    }

    /** An unquoted name also finds a column that differs in letter case, unless another has just that name. */
    private static String label(String column, Input.Table table, Query query) {
        Span text = query.statement();
        List<String> spellings = IntStream.range(0, text.size())
                .filter(text::isName)
                .mapToObj(i -> Identifier.at(text, i))
                .filter(name -> name.isQuoted()
                        ? name.value().equals(column)
                        : name.value().equalsIgnoreCase(column))
                .map(query.dialect()::label)
                .toList();
        return spellings.isEmpty()
                        || spellings.contains(column)
                        || table.columns().stream()
                                .anyMatch(other -> other.name().equals(spellings.get(0)))
                ? column
                : spellings.get(0);
    }
}
