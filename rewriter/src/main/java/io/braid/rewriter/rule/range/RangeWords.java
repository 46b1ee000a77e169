package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells from tokens alone which conditions may be parts of a range join, which spares most statements any question. */
final class RangeWords {
    private static final Set<String> ONE_SIDED = Set.of("<", "<=", ">", ">=");
    private static final Set<String> TWO_SIDED = Set.of("between", "abs", "greatest", "least");
    private static final Set<String> PREFIX_CALLS =
            Set.of("starts_with", "left", "substr", "substring", "position", "strpos", "locate", "instr");

    private final Set<String> operators;
    private final Set<String> differences;

    RangeWords(Dialect dialect) {
        Optional<Phrasings> phrasings = dialect.bucketSyntax().map(BucketSyntax::phrasings);
        this.operators = phrasings.map(Phrasings::rangeWords).orElse(Set.of());
        this.differences = phrasings.map(Phrasings::differenceWords).orElse(Set.of());
    }

    /** The blocks that have two such inequalities, or are lookups by one. */
    List<Block> blocksIn(Tree tree) {
        return tree.blocks().stream()
                .filter(block -> joinConditions(block, tree).stream()
                                .mapToInt(this::inequalities)
                                .sum()
                        >= (AsOfLookup.mayBe(block) || AsOfJoin.mayBe(block) ? 1 : 2))
                .toList();
    }

    /** The block's conditions that may compare two relations by order. */
    List<Predicate> joinConditions(Block block, Tree tree) {
        boolean isNested = tree.blocks().stream()
                .anyMatch(other -> !other.equals(block) && other.span().contains(block.span()));
        return block.from() instanceof From.Join || isNested
                ? block.conditions().stream()
                        .filter(condition -> inequalities(condition) > 0)
                        .toList()
                : List.of();
    }

    int inequalities(Predicate condition) {
        if (condition instanceof Predicate.And and) {
            return and.operands().stream().mapToInt(this::inequalities).sum();
        }
        if (condition instanceof Predicate.Or or) {
            return or.operands().stream().mapToInt(this::inequalities).max().orElse(0);
        }
        if (condition instanceof Predicate.Not not) {
            return not.operand() instanceof Predicate.Or or
                    ? or.operands().stream().mapToInt(this::inequalities).sum()
                    : inequalities(not.operand());
        }
        Span text = condition.span();
        if (text.mentions("select") || !mayReadTwoRelations(text)) {
            return 0;
        }
        boolean orders = ONE_SIDED.stream().anyMatch(text::mentions) || text.mentions("between");
        if (text.find("like") > 0
                || text.find("~~") > 0
                || operators.stream().anyMatch(text::mentions)
                || (text.is(1, "(") && text.isAny(0, PREFIX_CALLS) && !orders)
                || (text.find("=") > 0 && text.isAny(text.find("=") + 1, PREFIX_CALLS))) {
            return 2;
        }
        List<Comparison> comparisons = Comparison.of(condition);
        boolean subtracts =
                text.is(0, "case") || text.mentions("-") || differences.stream().anyMatch(text::mentions);
        if (!orders
                || (!subtracts
                        && !comparisons.isEmpty()
                        && comparisons.stream()
                                .noneMatch(test -> !Scope.columnNames(test.left())
                                                .isEmpty()
                                        && !Scope.columnNames(test.right()).isEmpty()))) {
            return 0;
        }
        return TWO_SIDED.stream().anyMatch(text::mentions) || text.mentions("and") ? 2 : 1;
    }

    private static boolean mayReadTwoRelations(Span text) {
        List<Name> columns = Scope.columnNames(text);
        return columns.size() > 1
                && columns.stream()
                        .anyMatch(column -> column.qualifier() == null
                                || !column.qualifier().equals(columns.get(0).qualifier()));
    }
}
