package io.braid.rewriter.rule;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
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
        String name = dialect.fold(table.name().last());
        Span text = block.span();
        for (int i = 0; i < text.size(); i++) {
            boolean threeParts = text.isName(i)
                    && !text.is(i - 1, ".")
                    && text.is(i + 1, ".")
                    && text.isName(i + 2)
                    && text.is(i + 3, ".");
            if (threeParts && dialect.fold(Identifier.at(text, i + 2)).equals(name)) {
                long namesakes = context.query().tree().blocks().stream()
                        .flatMap(each -> each.from().relations().stream())
                        .filter(other -> other.exposedName() != null
                                && dialect.fold(other.exposedName()).equals(name))
                        .map(other -> other instanceof From.Table same && same.alias() == null
                                ? same.name().toString()
                                : other.span().toString())
                        .distinct()
                        .count();
                Declined.unless(
                        namesakes == 1 && !text.is(i + 5, "."),
                        table.name() + " shares its name with another relation");
                splice.replace(
                        text.slice(i, i + 3),
                        Sql.of(new Name(text.slice(i, i + 3)).lastAlone().text()));
            }
        }
    }

    /** For a select list that is about to gain a column. */
    public static void qualifyStar(Block block, Splice splice, Context context) {
        if (context.dialect().needsQualifiedStar()
                && block.selectList().size() == 1
                && block.selectList().is(0, "*")
                && !block.fromClause().mentions("using")
                && !block.fromClause().mentions("natural")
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
