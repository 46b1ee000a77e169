package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A query that groups by a table's primary key may select its other columns. Shipped rows have no key, so it must group by those too. */
record PrimaryKeys(Planning planning, Splice splice, List<Span> gone) {
    // These have no equality.
    private static final Pattern UNGROUPABLE = Pattern.compile("_?(json|xml|point|line|lseg|box|path|polygon|circle)");

    /** What to add to the block's {@code GROUP BY}. {@code isShipped} tells the tables that the server does not read itself. */
    Optional<Sql> extraKeys(Block block, Predicate<TableUse> isShipped) throws SQLException {
        Scopes scopes = planning.scopes;
        if (!block.isGrouped()
                || !planning.meaning.knowsKeys()
                || block.grouping().hasSets()) {
            return Optional.empty();
        }
        Set<Expr.Ref> grouped = grouped(block);
        Map<Expr.Ref, Sql> added = new LinkedHashMap<>();
        for (SelectItem item : block.items()) {
            for (From.Relation relation : scopes.tree().starred(item)) {
                TableUse use = scopes.use(relation);
                if (use != null) {
                    new NeededColumns(planning, gone)
                            .of(use)
                            .forEach((column, label) -> added.put(
                                    column,
                                    Sql.of(planning.spell(requireNonNull(relation.exposedName())) + "."
                                            + planning.query.dialect().quote(label))));
                }
            }
        }
        for (Term.Column name : Node.listOf(block.items(), block.afterWhere()).stream()
                .flatMap(part -> scopes.columnsIn(part).stream())
                .toList()) {
            Scopes.Origin origin = gone.stream().anyMatch(span -> span.contains(name.span())) || isLabel(name, block)
                    ? null
                    : scopes.origin(name);
            if (origin != null && block.equals(origin.use().block)) {
                added.putIfAbsent(origin.ref(), splice.render(name.span()));
            }
        }
        List<Sql> extra = new ArrayList<>(List.of(Sql.EMPTY));
        for (From.Relation relation : block.from().relations()) {
            TableUse use = added.isEmpty() ? null : scopes.use(relation);
            List<Expr.Ref> key = use == null
                    ? List.of()
                    : use.columns().stream()
                            .filter(column -> requireNonNull(column.column()).isInPrimaryKey())
                            .toList();
            if (use != null && isShipped.test(use) && !key.isEmpty() && grouped.containsAll(key)) {
                use.columns().stream()
                        .filter(column -> added.containsKey(column)
                                && !key.contains(column)
                                && !UNGROUPABLE.matcher(column.type().name()).matches())
                        .forEach(column -> extra.add(added.get(column)));
            }
        }
        return Optional.of(Sql.join(", ", extra));
    }

    private static boolean isLabel(Term.Column name, Block block) {
        return block.ending().contains(name.span())
                && !block.itemsNamed(name, Naming.ANY_CASE).isEmpty();
    }

    private Set<Expr.Ref> grouped(Block block) throws SQLException {
        Scopes scopes = planning.scopes;
        Set<Expr.Ref> grouped = new HashSet<>();
        for (Term key : block.grouping().keys()) {
            Scopes.RelationColumn output = scopes.output(block, key, true);
            Scopes.Origin origin = output != null ? output.origin() : scopes.origin(key);
            if (origin != null) {
                grouped.add(origin.ref());
            }
        }
        for (Condition condition : planning.meaning.infersDependencies() ? Condition.of(block) : List.<Condition>of()) {
            for (Comparison equality : Comparison.equalities(condition.term())) {
                addIfDetermined(equality.left(), equality.right(), condition, grouped);
            }
        }
        return grouped;
    }

    /** A column that equals a constant or a grouped one has one value in each group. */
    private void addIfDetermined(Term operand, Term other, Condition condition, Set<Expr.Ref> grouped)
            throws SQLException {
        Scopes.RelationColumn column = planning.scopes.column(operand);
        Scopes.Origin source = planning.scopes.origin(other);
        boolean isFixed = source != null
                ? grouped.contains(source.ref())
                : other instanceof Term.Literal || other instanceof Term.Parameter;
        // An outer join's other conditions could leave some rows of a group without a match.
        boolean isOnlyCondition = condition.scope() instanceof From.Join
                || condition.scope().equals(condition.block().from())
                || Condition.of(condition.block()).stream()
                                .filter(each -> each.scope().equals(condition.scope()))
                                .count()
                        == 1;
        if (column != null
                && column.origin() != null
                && isFixed
                && isOnlyCondition
                && planning.outline().restricts(condition, column)) {
            grouped.add(column.origin().ref());
        }
    }
}
