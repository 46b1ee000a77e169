package io.braid.rewriter.rule.range;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells from operators and functions alone which conditions may be parts of a range join, which spares most statements any question. */
final class RangeWords {
    private static final Set<String> TWO_SIDED = Set.of("between", "and", "abs", "greatest", "least");
    private static final Set<String> PATTERNS = Set.of("like", "~~");
    private static final Set<String> PREFIX_CALLS =
            Set.of("starts_with", "left", "substr", "substring", "position", "strpos", "locate", "instr");

    private static final Set<String> CALLS =
            Stream.concat(PREFIX_CALLS.stream(), Stream.of("abs")).collect(Collectors.toSet());

    private final Set<String> operators;
    private final Set<String> differences;

    RangeWords(Dialect dialect) {
        Optional<Phrasings> phrasings = dialect.bucketSyntax().map(BucketSyntax::phrasings);
        this.operators = phrasings.map(Phrasings::rangeWords).orElse(Set.of());
        this.differences = phrasings.map(Phrasings::differenceWords).orElse(Set.of());
    }

    /** Whether a statement is worth parsing. */
    boolean mayBeIn(Query query) {
        Set<String> words = Stream.of(TokenHeuristics.INEQUALITIES, PATTERNS, Networks.OPERATORS, operators)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        return TokenHeuristics.mayJoinWith(query.statement(), words, CALLS);
    }

    /** The blocks that have two such inequalities, or are lookups by one. */
    List<Block> blocksIn(Tree tree) {
        return tree.blocks().stream()
                .filter(block -> joinConditions(block, tree).stream()
                                .mapToInt(this::inequalities)
                                .sum()
                        >= fewestInequalities(block, tree))
                .toList();
    }

    private static int fewestInequalities(Block block, Tree tree) {
        if ((ClosestLookup.mayBe(block) && !tree.scopes(block).isEmpty()) || AsOfJoin.mayBeByDistance(block)) {
            return 0;
        }
        return AsOfLookup.mayBe(block) || AsOfJoin.mayBe(block) || RunningTotal.mayBe(block) || RunningJoin.mayBe(block)
                ? 1
                : 2;
    }

    /** The block's conditions that may compare two relations by order. */
    List<Term> joinConditions(Block block, Tree tree) {
        return block.from() instanceof From.Join || !tree.scopes(block).isEmpty()
                ? block.conditions().stream()
                        .filter(condition -> inequalities(condition) > 0)
                        .toList()
                : List.of();
    }

    int inequalities(Term condition) {
        IntStream parts = condition.operandsOf("and", "or").stream().mapToInt(this::inequalities);
        if (condition.is("and") || condition.is("or")) {
            return condition.is("and") ? parts.sum() : parts.max().orElse(0);
        }
        if (condition.is("not")) {
            Term operand = condition.operandsOf("not").get(0);
            return operand.is("or")
                    ? operand.operandsOf("or").stream()
                            .mapToInt(this::inequalities)
                            .sum()
                    : inequalities(operand);
        }
        return condition.hasSubquery() || !mayReadTwoRelations(condition) ? 0 : inAtom(condition);
    }

    private int inAtom(Term atom) {
        Set<String> words = atom.all(Term.class).stream().map(RangeWords::word).collect(Collectors.toSet());
        boolean isPrefix = Stream.concat(Stream.of(atom), atom.sidesOf("=").stream())
                .map(RangeWords::word)
                .anyMatch(PREFIX_CALLS::contains);
        if (isPrefix
                || Networks.mayBe(atom)
                || PATTERNS.contains(word(atom))
                || !Collections.disjoint(words, operators)) {
            return 2;
        }
        List<Comparison> comparisons = Comparison.of(atom);
        boolean subtracts =
                atom.has(Term.Case.class) || words.contains("-") || !Collections.disjoint(words, differences);
        boolean hasConstantSide = !comparisons.isEmpty()
                && comparisons.stream()
                        .allMatch(test -> test.left().columns().isEmpty()
                                || test.right().columns().isEmpty());
        if (Collections.disjoint(words, TokenHeuristics.INEQUALITIES) || (hasConstantSide && !subtracts)) {
            return 0;
        }
        return Collections.disjoint(words, TWO_SIDED) ? 1 : 2;
    }

    /** Its function, or its operator's main word. */
    private static String word(Term term) {
        if (term instanceof Term.Operation operation) {
            return operation.operator().replace("not ", "").replace(" symmetric", "");
        }
        return term instanceof Term.Call call ? call.function() : "";
    }

    static boolean mayReadTwoRelations(Term condition) {
        List<Name> columns = condition.columns().stream().map(Term.Column::name).toList();
        return columns.size() > 1
                && columns.stream()
                        .anyMatch(column -> column.qualifier() == null
                                || !column.qualifier().equals(columns.get(0).qualifier()));
    }
}
