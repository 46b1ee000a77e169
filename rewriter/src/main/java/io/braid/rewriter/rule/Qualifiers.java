package io.braid.rewriter.rule;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Term;
import java.util.stream.Collectors;

/** Shortens {@code schema.table.column} to {@code table.column}, so that something else can stand in for the table. */
public final class Qualifiers {
    private Qualifiers() {}

    /** Edits the block's references to the table, unless the short form could then mean another relation. */
    public static void shorten(From.Relation relation, Block block, Splice splice, Context context) throws Declined {
        if (!(relation instanceof From.Table table) || table.alias() != null) {
            return;
        }
        Dialect dialect = context.dialect();
        for (Term term : block.all(Term.class)) {
            Name qualifier = term.qualifier();
            if (qualifier != null
                    && qualifier.qualifier() != null
                    && dialect.areSame(qualifier.last(), table.name().last())) {
                long namesakes = context.query().tree().blocks().stream()
                        .flatMap(each -> each.from().relations().stream())
                        .filter(other -> other.exposedName() != null
                                && dialect.areSame(
                                        other.exposedName(), table.name().last()))
                        .map(other -> other instanceof From.Table same && same.alias() == null
                                ? same.name().toString()
                                : other.span().toString())
                        .distinct()
                        .count();
                Declined.unless(namesakes == 1, table.name() + " shares its name with another relation");
                splice.replace(qualifier.span(), Sql.of(qualifier.lastAlone().text()));
            }
        }
    }

    /** For a select list that is about to gain a column. */
    public static void qualifyStar(Block block, Splice splice, Context context) {
        if (context.dialect().needsQualifiedStar()
                && block.items().size() == 1
                && block.hasStar()
                && block.items().get(0).starQualifier() == null
                && !block.from().mayMergeColumns()
                && block.from().relations().stream().allMatch(relation -> relation.exposedName() != null)) {
            splice.replace(
                    block.selectList(),
                    Sql.of(block.from().relations().stream()
                            .map(relation -> relation.exposedName() + ".*")
                            .collect(Collectors.joining(", "))));
        }
    }

    /** The statement's edits, with the tables of a block ready to be read leaf by leaf where the source has leaves. */
    public static Splice forLeaves(Block block, Context context) throws Declined {
        Splice splice = context.query().splice();
        if (context.dialect().heapSyntax().isPresent()) {
            for (From.Relation relation : block.from().relations()) {
                shorten(relation, block, splice, context);
            }
        }
        return splice;
    }
}
