package io.braid.rewriter.rule.range;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Qualifiers;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.ViewTerms;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement in which the views that hold range joins have been written out as subqueries.
 *
 * @param context that of the new text
 * @param guards for each such subquery by its alias, the condition that its view has not been replaced since
 * @param isComputedEarly whether the source would run part of a view merely to describe the statement as typed
 */
record ExpandedViews(Context context, List<String> names, Map<String, Sql> guards, boolean isComputedEarly) {
    private static final int DEEPEST = 16;
    private static final int MOST_USES = 64;

    static ExpandedViews none(Context context) {
        return new ExpandedViews(context, List.of(), Map.of(), false);
    }

    /** Asks the source only about names that it has not lately found to be of no interest. */
    static ExpandedViews of(Context context) throws SQLException, Declined {
        Query query = context.query();
        List<Name> unknown = context.namesThatMayHoldJoins();
        List<Name> views = new ArrayList<>();
        for (Map.Entry<Name, List<String>> view : (unknown.isEmpty()
                        ? Map.<Name, List<String>>of()
                        : context.metadata().views(unknown))
                .entrySet()) {
            if (mayHoldJoin(view.getValue(), query)) {
                views.add(view.getKey());
            }
        }
        unknown.stream()
                .filter(name -> !views.contains(name))
                .forEach(name -> context.names().note(name, false));
        if (views.isEmpty()) {
            return none(context);
        }
        Writer writer = new Writer(context);
        Splice splice = query.splice();
        writer.expand(query, views::contains, splice, 0);
        Sql text = splice.render(query.statement());
        Declined.unless(
                text.parameters()
                        .equals(IntStream.rangeClosed(1, query.parameterCount())
                                .boxed()
                                .toList()),
                "its parameters cannot be kept in order");
        return writer.guards.isEmpty()
                ? none(context)
                : new ExpandedViews(
                        context.over(query.rewritten(text.text())),
                        List.copyOf(writer.names),
                        writer.guards,
                        writer.isComputedEarly);
    }

    /** With no definitions, nothing is known of it. */
    static boolean mayHoldJoin(List<String> definitions, Query query) throws SQLException {
        for (String text : definitions) {
            Query definition = query.rewritten(text);
            if (!definition.isParsed() || ChooseRangeJoin.mayApply(definition)) {
                return true;
            }
        }
        return definitions.isEmpty();
    }

    boolean isEmpty() {
        return guards.isEmpty();
    }

    /** They are left out of the text, so that no rule takes them for the user's. */
    void addGuards(Splice splice) {
        Span text = context.query().statement();
        for (int i = 0; i < text.size() && !isEmpty(); i++) {
            Sql guard = guards.get(text.text(i));
            if (guard != null) {
                splice.wrap(text.slice(i, i + 1), Sql.EMPTY, Sql.format(" WHERE %s", guard));
            }
        }
    }

    private static final class Writer {
        private final Context context;
        private final Set<String> names = new LinkedHashSet<>();
        private final Map<String, Sql> guards = new HashMap<>();
        private boolean isComputedEarly;

        Writer(Context context) {
            this.context = context;
        }

        /** Edits the query, and tells whether it wrote out any view. */
        boolean expand(Query query, java.util.function.Predicate<Name> mayBeView, Splice splice, int depth)
                throws SQLException, Declined {
            boolean any = false;
            for (From.Table table : query.tree().tables()) {
                Block block = query.tree().blocks().stream()
                        .filter(each -> each.from().relations().contains(table))
                        .findFirst()
                        .orElse(null);
                boolean isTarget = block == null
                        || (block.items().isEmpty()
                                && block.from().relations().get(0).equals(table));
                Sql subquery = isTarget || !mayBeView.test(table.name()) ? null : subquery(table.name(), depth);
                if (block != null && subquery != null) {
                    Declined.unless(
                            table.modifiers().isEmpty(), "the view " + table.name() + " has " + table.modifiers());
                    Qualifiers.shorten(table, block, splice, context.over(query));
                    splice.replace(
                            table.name().span(),
                            Sql.format(
                                    " (%s) %s ",
                                    subquery,
                                    Sql.of(
                                            table.alias() == null
                                                    ? table.name().last().text()
                                                    : "")));
                    any = true;
                } else if (depth > 0) {
                    // A WITH query of the user's must not take the table's place.
                    splice.replace(
                            table.name().span(),
                            Sql.of(context.tables().get(table.name()).qualifiedName()));
                }
            }
            return any;
        }

        /** Null unless it is a view that holds a range join, or reads one that does. */
        private @Nullable Sql subquery(Name name, int depth) throws SQLException, Declined {
            TableMetadata view = context.tables().get(name);
            Declined.unless(
                    !view.isHidden(),
                    name + " " + view.whyPrivate(),
                    "grant SHOW VIEW on it, and SELECT on its tables");
            if (view.viewDefinition() == null) {
                return null;
            }
            Declined.unless(depth < DEEPEST && guards.size() < MOST_USES, "it reads too many views");
            Query definition = context.query().rewritten(view.viewDefinition());
            Splice splice = new Splice();
            boolean readsOne = expand(definition, inner -> true, splice, depth + 1);
            if (!readsOne
                    && new RangeWords(context.dialect())
                            .blocksIn(definition.tree())
                            .isEmpty()) {
                context.names().note(name, false);
                return null;
            }
            context.names().note(name, true);
            context.repeats().noteRangeJoin();
            try {
                ViewTerms terms = requireSameRows(name, view, definition);
                String alias = "braid_view_" + (guards.size() + 1);
                Sql subquery = Sql.format("SELECT * FROM (%s) " + alias, splice.render(definition.statement()));
                isComputedEarly |= !context.dialect()
                        .forDescription(
                                subquery, definition.statement().tokens().rules())
                        .equals(subquery);
                guards.put(alias, terms.guard());
                names.add(name.toString());
                return subquery;
            } catch (Declined declined) {
                throw declined.prefixed("the view " + name + " is not written out, because ");
            }
        }

        private ViewTerms requireSameRows(Name name, TableMetadata view, Query definition)
                throws SQLException, Declined {
            Span text = definition.statement();
            Declined.unless(
                    IntStream.range(0, text.size())
                            .noneMatch(i -> text.is(i, TokenKind.PARAMETER)
                                    || (text.is(i, TokenKind.SYMBOL)
                                            && text.text(i).contains("?"))),
                    "it has an operator that JDBC takes for a parameter");
            ViewTerms terms = context.metadata().viewTerms(name, view);
            for (From.Table table : definition.tree().tables()) {
                String why = context.tables().get(table.name()).whyPrivate();
                Declined.unless(terms.runsAsUser() || why == null, table.name() + " " + why);
                Declined.unless(
                        WithClauses.definition(table.name().last(), name.span()) == null
                                || context.tables()
                                        .get(table.name())
                                        .qualifiedName()
                                        .contains("."),
                        "a WITH query has the name of its table " + table.name(),
                        "rename that WITH query");
            }
            try {
                context.estimate(Sql.format("SELECT * FROM (%s) braid_view", definition.sql()));
            } catch (Declined refused) {
                throw new Declined("this account may not read its tables", "grant SELECT on the view's tables");
            }
            return terms;
        }
    }
}
