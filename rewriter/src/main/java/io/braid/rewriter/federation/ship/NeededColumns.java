package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of a table that a statement may use. It goes by names, and errs toward more. */
record NeededColumns(Planning planning, List<Span> gone) {
    /** With the name that the statement knows each by. */
    Map<Expr.Ref, String> of(TableUse use) {
        List<Name> names = planning.scopes.mentions().dottedNames();
        boolean needsAll = use.node == null || use.block == null || needsAll(use.node, use.block, new HashSet<>());
        Map<Expr.Ref, String> needed = new LinkedHashMap<>();
        for (Expr.Ref ref : use.columns()) {
            String column = requireNonNull(ref.column()).name();
            List<Identifier> spellings = names.stream()
                    .filter(name -> name.last().value().equalsIgnoreCase(column) && mayMean(use, name))
                    .map(Name::last)
                    .toList();
            if (requireNonNull(ref.column()).isInvisible()
                    ? isAskedFor(ref, use, spellings)
                    : needsAll || !spellings.isEmpty()) {
                needed.put(ref, label(column, spellings, use));
            }
        }
        return needed;
    }

    /** No star passes an invisible column on, so only its own block can name it. */
    private boolean isAskedFor(Expr.Ref invisible, TableUse use, List<Identifier> spellings) {
        Span text = use.block == null || use.block.isWrite() ? planning.query.statement() : use.block.span();
        return !spellings.isEmpty()
                && new Mentions(text).hasName(requireNonNull(invisible.column()).name());
    }

    /** Whether the statement may see a column that it does not name, other than by a plain star in the table's own block. */
    boolean seesWholeRow(TableUse use) {
        Block block = use.block;
        if (use.node == null || block == null || block.isWrite()) {
            return planning.scopes.mentions().mayReadAllColumns();
        }
        return !use.node.renames().isEmpty()
                || block.from().hasNaturalJoin()
                || usesRow(use.node, block)
                || (block.from().mayMergeColumns()
                        && block.items().stream().anyMatch(item -> item.isStar() && item.starQualifier() == null));
    }

    /** In its own block, a qualifier tells whose column a name is. A star may pass it on to anywhere else. */
    private boolean mayMean(TableUse use, Name name) {
        if (gone.stream().anyMatch(span -> span.contains(name.span()))) {
            return false;
        }
        if (use.node == null || use.block == null) {
            return true;
        }
        if (!use.block.span().contains(name.span())) {
            return use.block.hasStar();
        }
        return name.qualifier() == null || Naming.ANY_CASE.areSame(name.qualifier(), use.node.exposedName());
    }

    /** Whether columns may be used that are not named: by position, by a star that reaches the result, or by the row as a value. */
    private boolean needsAll(From.Relation relation, Block block, Set<Span> seen) {
        if (!seen.add(relation.span())) {
            return false;
        }
        if (!relation.renames().isEmpty() || block.from().hasNaturalJoin() || usesRow(relation, block)) {
            return true;
        }
        if (block.items().stream()
                .noneMatch(item ->
                        item.isStar() && (item.starQualifier() == null || isNamed(relation, item.starQualifier())))) {
            return block.returning().stream().anyMatch(SelectItem::isStar);
        }
        boolean byPosition = Node.listOf(block.grouping().keys(), block.tail().orderBy()).stream()
                .flatMap(key -> key.all(Term.class).stream())
                .anyMatch(term -> term.count().isPresent());
        return byPosition
                || !block.modifiers().isEmpty()
                || (!planning.scopes.tree().isTestedForRows(block) && readersNeedAll(block, seen));
    }

    /** Whether what takes a block's rows may use columns that it does not name. */
    boolean readersNeedAll(Block block, Set<Span> seen) {
        Tree tree = planning.scopes.tree();
        List<From.Relation> readers = tree.readers(block);
        return readers.isEmpty()
                || (tree.consumer(block) instanceof WithQuery definition
                        && !definition.renames().isEmpty())
                || readers.stream()
                        .anyMatch(reader -> tree.around(reader, From.Other.class) != null
                                || needsAll(reader, requireNonNull(tree.around(reader, Block.class)), seen));
    }

    /** Whether its block takes a relation's row as one value. */
    boolean usesRow(From.Relation relation, Block block) {
        return planning.scopes.columnsIn(block).stream().anyMatch(column -> isNamed(relation, column.bareName()))
                || block.all(Term.Star.class).stream()
                        .filter(star -> block.items().stream()
                                .noneMatch(item -> item.value().equals(star)))
                        .map(Term::qualifier)
                        .anyMatch(qualifier -> qualifier != null && isNamed(relation, qualifier.last()));
    }

    private static boolean isNamed(From.Relation relation, @Nullable Identifier name) {
        return name != null && relation.exposedName() != null && Naming.ANY_CASE.areSame(relation.exposedName(), name);
    }

    /** An unquoted name also finds a column that differs in letter case, unless another has just that name. */
    private String label(String column, List<Identifier> spellings, TableUse use) {
        Dialect dialect = planning.query.dialect();
        if (spellings.stream().anyMatch(name -> dialect.refersTo(name, column))) {
            return column;
        }
        return spellings.stream()
                .filter(name -> !name.isQuoted())
                .map(dialect::label)
                .findFirst()
                .filter(label -> use.table.columns().stream()
                        .noneMatch(other -> other.name().equals(label)))
                .orElse(column);
    }
}
