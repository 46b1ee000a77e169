package io.braid.rewriter.query.ilike;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.parser.OperatorSearch;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One {@code subject [NOT] ILIKE pattern [ESCAPE escape]} in a statement. */
public record Ilike(Term.Operation operation) {
    /** Inner ones come first. */
    public static List<Ilike> findAll(Span statement) {
        return OperatorSearch.find("ilike", statement).stream()
                .map(Ilike::new)
                .sorted(Comparator.comparingInt(ilike -> ilike.span().size()))
                .toList();
    }

    /** Tells which of a statement's operators stand in a subquery, and could read a row of a query around it. */
    public static Predicate<Ilike> readingOuterRows(Tree tree) {
        Set<Span> local = new HashSet<>();
        for (Term.Operation operation : tree.root().all(Term.Operation.class)) {
            if (operation.operator().endsWith("ilike") && !mayReadOuterRow(operation, tree)) {
                local.add(operation.span());
            }
        }
        return ilike -> !local.contains(ilike.span());
    }

    public Span span() {
        return operation.span();
    }

    public boolean isNegated() {
        return !operation.is("ilike");
    }

    public Term subject() {
        return operation.operands().get(0);
    }

    public Term pattern() {
        return operation.operands().get(1);
    }

    public @Nullable Term escape() {
        return operation.operands().size() > 2 ? operation.operands().get(2) : null;
    }

    /** Only a qualifier shows that a column is the subquery's own. */
    private static boolean mayReadOuterRow(Term term, Tree tree) {
        Block block = tree.around(term, Block.class);
        List<From.Relation> own = block == null ? List.of() : block.from().relations();
        return tree.around(term, Term.Subquery.class) != null
                && term.columns().stream()
                        .map(column -> column.name().qualifier())
                        .anyMatch(qualifier ->
                                qualifier == null || tree.named(own, qualifier).isEmpty());
    }
}
