package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Columns that a name finds and a star does not. A subquery, which takes a shipped table's place, has no such thing. */
record UnseenColumns(Planning planning, Map<TableUse, ShippedTable> tables, List<Span> gone) {
    /** A system column is not shipped, so in a subquery its name would find that of a table further out. */
    static void requireNoSystemColumn(Planning planning) throws SQLException {
        Scopes scopes = planning.scopes;
        for (Term.Column column : scopes.columnsIn(scopes.tree().root())) {
            Name name = column.name();
            Block block = planning.host
                            .syntax()
                            .systemColumns()
                            .contains(name.last().value().toLowerCase(Locale.ROOT))
                    ? scopes.tree().scopes(column).stream()
                            .map(Tree.Scope::block)
                            .findFirst()
                            .orElse(null)
                    : null;
            if (block == null || scopes.output(block, column, true) != null) {
                continue;
            }
            Scopes.RelationColumn declared = scopes.column(column);
            Identifier qualifier = name.qualifier();
            for (TableUse use : scopes.shipped()) {
                if (use.node != null
                        && use.block != null
                        && use.block.span().contains(name.span())
                        && (declared == null
                                || !use.block
                                        .span()
                                        .contains(declared.relation().span()))
                        && (qualifier == null
                                ? block.equals(use.block)
                                : !scopes.tree()
                                        .named(List.of(use.node), qualifier)
                                        .isEmpty())) {
                    throw Errors.unsupported("the system column " + name.last() + " of " + use.name);
                }
            }
        }
    }

    /** Lists the columns of each star that would otherwise show an invisible one. */
    void keepOutOfStars(Splice splice) throws SQLException {
        Map<From.Relation, String> lists = new HashMap<>();
        for (Map.Entry<TableUse, ShippedTable> table : tables.entrySet()) {
            TableUse use = table.getKey();
            if (use.node != null
                    && use.table.hasNoColumns()
                    && !planning.host.syntax().allowsNoColumns()) {
                lists.put(use.node, "");
            }
            List<String> visible = new ArrayList<>();
            for (int i = 0; i < table.getValue().columns().size(); i++) {
                String name = table.getValue().columns().get(i).name();
                if (!(table.getValue().query().items().get(i) instanceof Expr.Ref ref
                        && requireNonNull(ref.column()).isInvisible())) {
                    visible.add(planning.query.dialect().quote(name));
                } else if (new NeededColumns(planning, gone).seesWholeRow(use)) {
                    throw Errors.unsupported("the whole row of " + use.name + " beside its invisible column " + name);
                }
            }
            if (use.node != null && visible.size() < table.getValue().columns().size()) {
                String prefix = planning.spell(use.node.exposedName()) + ".";
                lists.put(use.node, visible.isEmpty() ? "" : prefix + String.join(", " + prefix, visible));
            }
        }
        for (Block block : lists.isEmpty() ? List.<Block>of() : planning.scopes.blocks()) {
            for (SelectItem star :
                    block.items().stream().filter(SelectItem::isStar).toList()) {
                list(star, lists, splice);
            }
        }
    }

    private void list(SelectItem star, Map<From.Relation, String> lists, Splice splice) throws SQLException {
        List<From.Relation> starred = planning.scopes.tree().starred(star);
        if (starred.stream().noneMatch(lists::containsKey)) {
            return;
        }
        List<String> items = new ArrayList<>();
        for (From.Relation relation : starred) {
            Identifier name = relation.exposedName();
            if (name == null) {
                throw Errors.unsupported(
                        "a star over an invisible column and " + relation.span() + ", which has no alias,");
            }
            items.add(lists.getOrDefault(relation, planning.spell(name) + ".*"));
        }
        items.removeIf(String::isEmpty);
        splice.replace(star.span(), Sql.of(" " + (items.isEmpty() ? "1" : String.join(", ", items)) + " "));
    }
}
