package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the filter that keeps only the rows which a block has numbered 1. */
final class FirstOfEach {
    private static final Set<String> TESTS = Set.of("= 1", "<= 1", "< 2");

    private FirstOfEach() {}

    /** Whether the block is a subquery in {@code FROM}, or a {@code WITH} query that is read once, and only such rows of it can reach the result. */
    static boolean isAllThatIsKept(Block block, Identifier number, Context context) throws SQLException, Declined {
        for (Block reader : context.query().tree().blocks()) {
            for (From.Relation relation : reader.from().relations()) {
                if (isOnlyUse(relation, block, context)) {
                    return filters(reader, relation, number, context);
                }
            }
        }
        return false;
    }

    private static boolean isOnlyUse(From.Relation relation, Block block, Context context) {
        if (relation instanceof From.Subquery subquery) {
            // A list of names after the alias would rename the columns.
            return subquery.query().equals(block.span())
                    && !subquery.span().is(subquery.span().size() - 1, ")");
        }
        if (!(relation instanceof From.Table table)
                || table.name().qualifier() != null
                || table.span().mentions("(")) {
            return false;
        }
        Identifier name = table.name().last();
        Span definition = WithClauses.definition(
                defined ->
                        context.dialect().fold(defined).equals(context.dialect().fold(name)),
                table.span());
        Span all = context.query().statement();
        return definition != null
                && definition.is(1, "as")
                && definition
                        .slice(definition.find("(") + 1, definition.size() - 1)
                        .equals(block.span())
                && IntStream.range(0, all.size())
                                .filter(i -> all.isName(i)
                                        && !all.is(i + 1, ".")
                                        && Identifier.at(all, i).value().equalsIgnoreCase(name.value()))
                                .count()
                        == 2;
    }

    private static boolean filters(Block reader, From.Relation relation, Identifier number, Context context)
            throws SQLException, Declined {
        List<Predicate> conjuncts = new ArrayList<>(reader.conjuncts());
        for (From.Join join : reader.from().joins()) {
            if (SiteFinder.droppable(join).anyMatch(relation::equals)) {
                conjuncts.addAll(Predicate.conjuncts(join.on()));
            }
        }
        Scope scope = Scope.of(reader, context);
        for (Predicate conjunct : conjuncts) {
            Span test = conjunct.span();
            Name column = test.size() > 2 ? Name.column(test.slice(0, test.size() - 2)) : null;
            if (column != null
                    && TESTS.contains(test.text(test.size() - 2) + " " + test.text(test.size() - 1))
                    && context.dialect()
                            .fold(column.last())
                            .equals(context.dialect().fold(number))
                    && scope.column(column.span()).relation().equals(relation)) {
                return true;
            }
        }
        return false;
    }
}
