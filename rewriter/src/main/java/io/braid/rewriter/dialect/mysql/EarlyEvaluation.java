package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Limits;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Subqueries;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import io.braid.rewriter.sql.syntax.Views;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Keeps MySQL from running parts of a statement that it is only asked about. While it plans, even under {@code EXPLAIN} or
 * {@code LIMIT 0}, it computes each derived table that it expects one row of, and each scalar subquery in a condition. Such a
 * part may be the very join that takes hours. The texts made here are never run for their rows.
 */
public final class EarlyEvaluation {

    private final MySqlDialect dialect;
    private final LexicalRules rules;

    public EarlyEvaluation(MySqlDialect dialect, LexicalRules rules) {
        this.dialect = dialect;
        this.rules = rules;
    }

    /** A query with nearly the same plan, in which no derived table has one row and no scalar subquery is a constant. */
    public Sql forEstimate(Sql query) {
        return forEstimate(query, true);
    }

    /** As {@link #forEstimate}, for a query whose scalar subqueries are known to be quick. Their values make for a truer plan. */
    public Sql forCloserEstimate(Sql query) {
        return forEstimate(query, false);
    }

    /** A query with the same columns, in which the derived tables and the branches that would be computed are empty. */
    public Sql forDescription(Sql query) {
        Span text = lex(query);
        Splice splice = new Splice();
        for (Subqueries.Subquery subquery : Subqueries.in(text)) {
            if (subquery instanceof Subqueries.Derived derived && mayHaveOneRow(derived)) {
                Limits.set(derived.span(), 0, splice);
            }
        }
        // MariaDB runs each branch of a union to its end, whatever the union's own limit.
        for (Subqueries.Branch branch : Subqueries.branches(text)) {
            if (branch.hasParentheses()) {
                Limits.set(branch.span(), 0, splice);
            } else {
                splice.wrap(branch.span(), Sql.of("("), Sql.of(" LIMIT 0)"));
            }
        }
        return render(splice, text, query);
    }

    /** Whether a view with this definition has a part that would be computed. */
    public boolean affects(String viewDefinition) {
        Sql derived = Sql.format("SELECT 1 FROM (%s) v", Sql.of(viewDefinition));
        return !forEstimate(derived).equals(derived);
    }

    /** Writes views out as derived tables, by their names as typed, so that {@link #forEstimate} can reach into them. */
    public Sql withViews(Sql query, Map<String, String> definitions) {
        Span text = lex(query);
        Splice splice = new Splice();
        for (Name name : TableNames.in(text)) {
            String definition = definitions.get(name.toString());

            if (definition != null) {
                Views.writeOut(name, Sql.of(definition), splice);
                Views.dropSchemas(name, splice);
            }
        }
        return render(splice, text, query);
    }

    private Span lex(Sql query) {
        return Lexer.lex(query.text(), rules, !query.parameters().isEmpty()).all();
    }

    private Sql forEstimate(Sql query, boolean hidesScalars) {
        Span text = lex(query);
        Splice splice = new Splice();
        for (Subqueries.Subquery subquery : Subqueries.in(text)) {
            if (subquery instanceof Subqueries.Derived derived && mayHaveOneRow(derived)) {
                addRow(derived, splice);
            }
            // MariaDB computes a costly one only to sort the list that it stands in.
            if (hidesScalars
                    && subquery instanceof Subqueries.Scalar scalar
                    && (scalar.isListed() || !dialect.isMariaDb())) {
                splice.wrap(scalar.span(), Sql.of("IF(RAND() < 2, "), Sql.of(", NULL)"));
            }
        }
        return render(splice, text, query);
    }

    private static void addRow(Subqueries.Derived derived, Splice splice) {
        OptionalInt width = derived.width();
        if (width.isPresent()) {
            splice.wrap(
                    derived.span(),
                    Sql.of("("),
                    Sql.of(") UNION ALL SELECT NULL" + ", NULL".repeat(width.getAsInt() - 1)));
        } else if (hasLimitOfOne(derived.span())) {
            Limits.set(derived.span(), 2, splice);
        }
    }

    /** Groups count too, as a filter may leave one of them. MariaDB computes only a query that has no table. */
    private boolean mayHaveOneRow(Subqueries.Derived derived) {
        if (derived.isUnion()) {
            return false;
        }
        return derived.hasFrom()
                ? !dialect.isMariaDb()
                        && (hasLimitOfOne(derived.span())
                                || derived.groups(name -> dialect.function(name) == FunctionKind.AGGREGATE))
                : TokenHeuristics.hasSubquery(derived.selectList());
    }

    private static boolean hasLimitOfOne(Span query) {
        return Limits.count(query) != null && Limits.rows(query).orElse(1) == 1;
    }

    /** The parameters were numbered afresh when the text was lexed. */
    private static Sql render(Splice splice, Span text, Sql original) {
        if (splice.isEmpty()) {
            return original;
        }
        Sql edited = splice.render(text);
        return new Sql(
                edited.text(),
                edited.parameters().stream()
                        .map(number -> original.parameters().get(number - 1))
                        .toList());
    }
}
