package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Mentions;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.SelectItem;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The columns of a table that a statement may use. It goes by names, and errs toward more. */
record NeededColumns(Planning planning, List<Span> gone) {
    /** With the name that the statement knows each by. */
    Map<Expr.Ref, String> of(TableUse use) {
        Span text = planning.query.statement();
        boolean needsAll = use.node == null || use.block == null || needsAll(use.node, use.block, new HashSet<>());
        Map<Expr.Ref, String> needed = new LinkedHashMap<>();
        for (Expr.Ref ref : use.columns()) {
            String column = requireNonNull(ref.column()).name();
            List<Identifier> spellings = IntStream.range(0, text.size())
                    .filter(i -> text.isName(i)
                            && Identifier.at(text, i).value().equalsIgnoreCase(column)
                            && mayMean(use, text.slice(i, i + 1)))
                    .mapToObj(i -> Identifier.at(text, i))
                    .toList();
            if (requireNonNull(ref.column()).isInvisible()
                    ? isNamed(ref, use, spellings)
                    : needsAll || !spellings.isEmpty()) {
                needed.put(ref, label(column, spellings, use));
            }
        }
        return needed;
    }

    /** No star passes an invisible column on, so only its own block can name it. */
    private boolean isNamed(Expr.Ref invisible, TableUse use, List<Identifier> spellings) {
        Span text = use.block == null || use.block.items().isEmpty() ? planning.query.statement() : use.block.span();
        return !spellings.isEmpty()
                && new Mentions(text).hasName(requireNonNull(invisible.column()).name());
    }

    /** Whether the statement may see a column that it does not name, other than by a plain star in the table's own block. */
    boolean seesWholeRow(TableUse use) {
        Block block = use.block;
        if (use.node == null || block == null || block.items().isEmpty()) {
            return planning.query.statement().mentions("*")
                    || planning.query.statement().mentions("natural");
        }
        return use.table.form().renames() != null
                || block.fromClause().mentions("natural")
                || usesRow(use.node, block)
                || (block.fromClause().mentions("using")
                        && block.items().stream().anyMatch(item -> item.span().is(0, "*")));
    }

    /** In its own block, a qualifier tells whose column a name is. A star may pass it on to anywhere else. */
    private boolean mayMean(TableUse use, Span name) {
        Span text = planning.query.statement();
        if (gone.stream().anyMatch(span -> span.contains(name)) || text.is(name.to(), ".")) {
            return false;
        }
        if (use.node == null || use.block == null) {
            return true;
        }
        if (!use.block.span().contains(name)) {
            return use.block.items().stream().anyMatch(SelectItem::isStar);
        }
        return !text.is(name.from() - 1, ".")
                || !text.isName(name.from() - 2)
                || Identifier.at(text, name.from() - 2)
                        .value()
                        .equalsIgnoreCase(use.node.exposedName().value());
    }

    /** Whether columns may be used that are not named: by position, by a star that reaches the result, or by the row as a value. */
    private boolean needsAll(From.Relation relation, Block block, Set<Span> seen) {
        if (!seen.add(relation.span())) {
            return false;
        }
        Span span = relation.span();
        boolean isRenamed = relation instanceof From.Table table
                ? table.modifiers().is(0, "(")
                        || (table.modifiers().is(0, "*") && table.modifiers().mentions("("))
                : span.is(span.size() - 1, ")") && span.skip(0) < span.size();
        if (isRenamed || block.fromClause().mentions("natural") || usesRow(relation, block)) {
            return true;
        }
        boolean isStarred = block.items().stream()
                .anyMatch(item -> item.isStar()
                        && (item.expression().size() == 1
                                || Identifier.at(
                                                item.expression(),
                                                item.expression().size() - 3)
                                        .value()
                                        .equalsIgnoreCase(exposed(relation))));
        if (!isStarred) {
            return block.items().isEmpty()
                    && planning.query.statement().mentions("returning")
                    && planning.query.statement().mentions("*");
        }
        Span level = Levels.around(block.span());
        Span text = planning.query.statement();
        boolean byPosition = IntStream.range(0, block.tail().size())
                .anyMatch(i ->
                        block.tail().is(i, TokenKind.NUMBER) && !block.tail().is(i - 1, "limit"));
        if (byPosition
                || !block.modifiers().isEmpty()
                || level.to() != block.span().to()
                || Clauses.hasSetOperator(level)) {
            return true;
        }
        return !text.is(level.from() - 2, "exists") && consumersNeedAll(level, seen);
    }

    private boolean consumersNeedAll(Span query, Set<Span> seen) {
        Scopes scopes = planning.scopes;
        Span definition = scopes.definitionAround(query);
        List<From.Relation> consumers = scopes.blocks().stream()
                .flatMap(block -> block.from().relations().stream())
                .filter(relation -> relation instanceof From.Subquery subquery
                        && subquery.query().equals(query))
                .toList();
        if (consumers.isEmpty() && definition != null && definition.to() == query.to() + 1 && definition.is(1, "as")) {
            consumers = List.copyOf(scopes.referencesTo(definition));
        }
        return consumers.isEmpty()
                || consumers.stream()
                        .anyMatch(
                                consumer -> needsAll(consumer, requireNonNull(scopes.blockOf(consumer.span())), seen));
    }

    boolean usesRow(From.Relation relation, Block block) {
        Span text = planning.query.statement();
        String exposed = exposed(relation);
        return planning.scopes.namesIn(block.items().isEmpty() ? text : block.span()).stream()
                        .anyMatch(name ->
                                name.qualifier() == null && name.last().value().equalsIgnoreCase(exposed))
                || IntStream.range(block.span().from(), block.span().to())
                        .anyMatch(i -> text.isSequence(i + 1, ".", "*")
                                && text.isName(i)
                                && Identifier.at(text, i).value().equalsIgnoreCase(exposed)
                                && block.items().stream()
                                        .noneMatch(item ->
                                                item.isStar() && item.span().to() == i + 3));
    }

    private static String exposed(From.Relation relation) {
        Identifier name = relation.exposedName();
        return name == null ? "" : name.value();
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
