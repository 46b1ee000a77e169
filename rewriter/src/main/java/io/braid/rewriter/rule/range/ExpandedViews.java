package io.braid.rewriter.rule.range;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Qualifiers;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.spi.ViewTerms;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Views;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement in which the views that hold range joins have been written out as subqueries.
 *
 * @param context that of the new text
 * @param guards for each such subquery by its alias, the condition that its view has not been replaced since
 * @param isComputedEarly whether the source would run part of a view merely to describe the statement as typed
 */
record ExpandedViews(
        Context context, List<String> names, Map<String, Sql> guards, boolean isComputedEarly, boolean isRestated) {
    private static final int DEEPEST = 16;
    private static final int MOST_USES = 64;

    static ExpandedViews none(Context context) {
        return new ExpandedViews(context, List.of(), Map.of(), false, false);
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
        writer.expand(query, views::contains, splice);
        return writer.guards.isEmpty()
                ? none(context)
                : new ExpandedViews(
                        context.over(query.edited(splice)),
                        List.copyOf(writer.names),
                        writer.guards,
                        writer.isComputedEarly,
                        false);
    }

    /** With no definitions, nothing is known of it. */
    static boolean mayHoldJoin(List<String> definitions, Query query) throws SQLException {
        for (String text : definitions) {
            Query definition = query.rewritten(text);
            if (ChooseRangeJoin.mayApply(definition)
                    || (new RangeWords(query.dialect()).mayBeIn(definition) && !definition.isParsed())) {
                return true;
            }
        }
        return definitions.isEmpty();
    }

    /** Whether the text is still the user's. */
    boolean isEmpty() {
        return guards.isEmpty() && !isRestated;
    }

    /** The same, with its text in {@linkplain Restatements other words}. */
    ExpandedViews restated(Query query) {
        return new ExpandedViews(context.over(query), names, guards, isComputedEarly, true);
    }

    /** They are left out of the text, so that no rule takes them for the user's. */
    void addGuards(Splice splice) throws Declined {
        for (From.Subquery subquery : context.query().tree().root().all(From.Subquery.class)) {
            Sql guard = guards.get(String.valueOf(subquery.exposedName()));
            if (guard != null) {
                splice.wrap(subquery.span(), Sql.EMPTY, Sql.format(" WHERE %s", guard));
            }
        }
    }

    private static final class Writer {
        private final Context context;
        private final Set<String> names = new LinkedHashSet<>();
        private final Map<String, Sql> guards = new HashMap<>();
        // The names of the views that are being written out, each in the text that reads it.
        private final Deque<Name> open = new ArrayDeque<>();
        private boolean isComputedEarly;

        Writer(Context context) {
            this.context = context;
        }

        /** Edits the query, and tells whether it wrote out any view. */
        boolean expand(Query query, Predicate<Name> mayBeView, Splice splice) throws SQLException, Declined {
            boolean any = false;
            for (From.Table table : query.tree().tables()) {
                Block block = query.tree().blocks().stream()
                        .filter(each -> each.from().relations().contains(table))
                        .findFirst()
                        .orElse(null);
                boolean isTarget = block == null
                        || (block.isWrite() && block.from().relations().get(0).equals(table));
                Sql subquery = isTarget || !mayBeView.test(table.name()) ? null : subquery(table.name());
                if (block != null && subquery != null) {
                    Declined.unless(
                            table.modifiers().isEmpty(), "the view " + table.name() + " has " + table.modifiers());
                    if (WholeRows.exist(context.dialect())) {
                        WholeRows.requireNone(table, columnsOf(table), block, context.dialect());
                    }
                    requireNoChangedCopy(table, query.tree().root());
                    Qualifiers.shorten(table, block, splice, context.over(query));
                    Views.writeOut(table.name(), subquery, splice);
                    any = true;
                } else if (!open.isEmpty()) {
                    qualify(table.name(), splice);
                }
            }

            return any;
        }

        /** A {@code WITH} query around a view must not take the place of its table. */
        private void qualify(Name table, Splice splice) throws SQLException, Declined {
            splice.replace(table.span(), Sql.of(context.tables().get(table).qualifiedName()));
        }

        /** Under {@code UPDATE} or {@code DELETE}, MariaDB copies a subquery where it would have merged the view. */
        private void requireNoChangedCopy(From.Table view, Node text) throws SQLException, Declined {
            BucketSyntax syntax = context.dialect().bucketSyntax().orElseThrow();
            if (!syntax.hidesRelation()
                    || context.query().tree().blocks().stream().noneMatch(Block::isWrite)) {
                return;
            }
            for (DescribedColumn column : columnsOf(view)) {
                Declined.unless(
                        !syntax.copyMayChange(column, false)
                                || !(Scope.mentions(text, column.name(), context.dialect())
                                        || text.has(Term.Star.class)),
                        "a copy of the view " + view.name() + " could change its " + column.name(),
                        "join its tables in the statement itself");
            }
        }

        private List<DescribedColumn> columnsOf(From.Table view) throws SQLException, Declined {
            return context.describe(Sql.of("*"), Sql.of(view.name().toString()));
        }

        /** Null unless it is a view that holds a range join, or reads one that does. */
        private @Nullable Sql subquery(Name name) throws SQLException, Declined {
            TableMetadata view = context.tables().get(name);
            Declined.unless(
                    !view.isHidden(),
                    name + " " + view.whyPrivate(),
                    "grant SHOW VIEW on it, and SELECT on its tables");
            if (view.viewDefinition() == null) {
                return null;
            }
            Declined.unless(open.size() < DEEPEST && guards.size() < MOST_USES, "it reads too many views");
            Query definition = context.query().rewritten(view.viewDefinition());
            Splice splice = new Splice();
            open.push(name);
            boolean readsOne = expand(definition, inner -> true, splice);
            open.pop();
            if (!readsOne && !ChooseRangeJoin.mayApply(definition)) {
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
                    !new Mentions(text).hasQuestionMark(), "it has an operator that JDBC takes for a parameter");
            ViewTerms terms = context.metadata().viewTerms(name, view);
            for (Name read : TableNames.in(text)) {
                for (TableMetadata table : context.tables().named(List.of(read))) {
                    Declined.unless(terms.runsAsUser() || table.whyPrivate() == null, read + " " + table.whyPrivate());
                    Declined.unless(
                            table.qualifiedName().contains(".")
                                    || !Views.isHidden(
                                            read,
                                            Stream.concat(Stream.of(name), open.stream())
                                                    .toList()),
                            "a WITH query has the name of its table " + read,
                            "rename that WITH query");
                }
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
