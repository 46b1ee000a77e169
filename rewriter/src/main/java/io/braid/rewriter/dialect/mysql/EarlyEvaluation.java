package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Limits;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.TableNames;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps MySQL from running parts of a statement that it is only asked about. While it plans, even under {@code EXPLAIN} or
 * {@code LIMIT 0}, it computes each derived table that it expects one row of, and each scalar subquery in a condition. Such a
 * part may be the very join that takes hours. The texts made here are never run for their rows.
 */
public final class EarlyEvaluation {
    private static final Set<String> BEFORE_RELATION = Set.of("from", "join", "straight_join", "lateral", "as");
    private static final Set<String> BEFORE_SET =
            Set.of("in", "exists", "any", "some", "all", "distinct", "union", "intersect", "except");
    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except");
    private static final Set<String> AFTER_BRANCH = Set.of("union", "intersect", "except", "order", "limit");
    private static final Set<String> CLAUSES = Set.of("select", "from", "join", "where", "group", "having", "order");

    private final MySqlDialect dialect;
    private final LexicalRules rules;

    private interface Edit {
        void apply(Span query, Splice splice);
    }

    public EarlyEvaluation(MySqlDialect dialect, LexicalRules rules) {
        this.dialect = dialect;
        this.rules = rules;
    }

    /** A query with nearly the same plan, in which no derived table has one row and no scalar subquery is a constant. */
    public Sql forEstimate(Sql query) {
        return edit(query, this::addRow, this::makeVariable);
    }

    /** As {@link #forEstimate}, for a query whose scalar subqueries are known to be quick. Their values make for a truer plan. */
    public Sql forCloserEstimate(Sql query) {
        return edit(query, this::addRow, (subquery, splice) -> {});
    }

    /** A query with the same columns, in which the derived tables and the branches that would be computed are empty. */
    public Sql forDescription(Sql query) {
        Sql edited = edit(query, this::removeRows, (subquery, splice) -> {});
        Span text = lex(edited);
        if (text.tokens().isTooDeep() || !Statements.hasSetOperator(text)) {
            return edited;
        }
        Splice splice = new Splice();
        emptyBranches(text, splice);
        return render(splice, text, edited);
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
                boolean hasAlias = TableNames.hasAlias(name.span());
                splice.replace(
                        name.span(),
                        Sql.of("(" + definition + ")"
                                + (hasAlias ? "" : " " + name.last().text())));
                // A view's own definition names each column with its database.
                for (int i = 0; i < text.size(); i++) {
                    if (text.is(i + 1, ".")
                            && text.is(i + 3, ".")
                            && text.text(i + 2).equals(name.last().text())) {
                        splice.replace(text.slice(i, i + 2), Sql.EMPTY);
                    }
                }
            }
        }
        return render(splice, text, query);
    }

    private Span lex(Sql query) {
        return Lexer.lex(query.text(), rules, !query.parameters().isEmpty()).all();
    }

    private Sql edit(Sql query, Edit derivedTable, Edit scalarSubquery) {
        Span text = lex(query);
        if (text.tokens().isTooDeep()) {
            return query;
        }
        Splice splice = new Splice();
        visit(text, "", splice, derivedTable, scalarSubquery);
        return render(splice, text, query);
    }

    private static void visit(Span level, String outerClause, Splice splice, Edit derivedTable, Edit scalarSubquery) {
        String clause = outerClause;
        for (int i = 0; i < level.size(); i = level.is(i, "(") ? level.skip(i) : i + 1) {
            clause = level.isAny(i, CLAUSES) ? level.lowerText(i) : clause;
            if (!level.is(i, "(") || level.skip(i) <= i + 2) {
                continue;
            }
            Span inner = level.slice(i + 1, level.skip(i) - 1);
            boolean isRelation = level.isAny(i - 1, BEFORE_RELATION)
                    || (clause.matches("from|join") && (i == 0 || level.is(i - 1, ",")));
            visit(
                    inner,
                    isRelation || !clause.matches("from|join") ? clause : "where",
                    splice,
                    derivedTable,
                    scalarSubquery);
            if (inner.find("select") < 0 || level.isAny(i - 1, BEFORE_SET)) {
                continue;
            }
            if (isRelation) {
                derivedTable.apply(inner, splice);
            } else if (clause.matches("from|join|where|having")) {
                scalarSubquery.apply(level.slice(i, level.skip(i)), splice);
            }
        }
    }

    /** MariaDB runs each branch of a union to its end, whatever the union's own limit. */
    private void emptyBranches(Span union, Splice splice) {
        for (int i = 0; i < union.size(); ) {
            int end = union.skip(i);
            if (union.is(i, "select")) {
                while (end < union.size() && !union.isAny(end, AFTER_BRANCH)) {
                    end = union.skip(end);
                }
                splice.wrap(union.slice(i, end), Sql.of("("), Sql.of(" LIMIT 0)"));
            } else if (union.is(i, "(")
                    && (i == 0 || Statements.followsSetOperator(union, i) || union.isAny(end, SET_OPERATORS))) {
                Span branch = union.slice(i + 1, end - 1);
                if (Statements.hasSetOperator(branch) || branch.is(0, "(")) {
                    emptyBranches(branch, splice);
                } else if (branch.is(0, "select")) {
                    setLimit(branch, 0, splice);
                }
            }
            i = end;
        }
    }

    private void addRow(Span derived, Splice splice) {
        if (!mayHaveOneRow(derived)) {
            return;
        }
        List<Span> items = selectList(derived).split(",");
        if (items.stream().noneMatch(item -> item.is(item.size() - 1, "*"))) {
            splice.wrap(derived, Sql.of("("), Sql.of(") UNION ALL SELECT NULL" + ", NULL".repeat(items.size() - 1)));
        } else if (hasLimitOfOne(derived)) {
            setLimit(derived, 2, splice);
        }
    }

    private void removeRows(Span derived, Splice splice) {
        if (mayHaveOneRow(derived)) {
            setLimit(derived, 0, splice);
        }
    }

    /** MariaDB computes a costly one only to sort the list that it stands in. */
    private void makeVariable(Span subquery, Splice splice) {
        Span text = subquery.tokens().all();
        boolean isListed = text.is(subquery.from() - 1, ",") || text.is(subquery.to(), ",");
        if (isListed || !dialect.isMariaDb()) {
            splice.wrap(subquery, Sql.of("IF(RAND() < 2, "), Sql.of(", NULL)"));
        }
    }

    /** Groups count too, as a filter may leave one of them. MariaDB computes only a query that has no table. */
    private boolean mayHaveOneRow(Span derived) {
        if (derived.find("union") >= 0) {
            return false;
        }
        Span list = selectList(derived);
        if (derived.find("from") < 0) {
            return list.mentions("select");
        }
        return !dialect.isMariaDb()
                && (hasLimitOfOne(derived) || list.is(0, "distinct") || derived.find("group") >= 0 || aggregates(list));
    }

    private boolean aggregates(Span list) {
        for (int i = 0; i < list.size(); i = list.isSequence(i, "(", "select") ? list.skip(i) : i + 1) {
            if (list.is(i, TokenKind.WORD)
                    && list.is(i + 1, "(")
                    && dialect.function(list.lowerText(i)) == FunctionKind.AGGREGATE
                    && !list.is(list.skip(i + 1), "over")) {
                return true;
            }
        }
        return false;
    }

    private static Span selectList(Span query) {
        int from = query.find("from");
        int select = query.find("select");
        return query.slice(select + 1, from > select ? from : query.size());
    }

    private static boolean hasLimitOfOne(Span query) {
        return Limits.count(query) != null && Limits.rows(query).orElse(1) == 1;
    }

    private static void setLimit(Span query, int rows, Splice splice) {
        int limit = query.find("limit");
        if (limit < 0) {
            splice.wrap(query, Sql.EMPTY, Sql.of(" LIMIT " + rows));
        } else {
            splice.replace(query.rest(limit), Sql.of("LIMIT " + rows));
        }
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
