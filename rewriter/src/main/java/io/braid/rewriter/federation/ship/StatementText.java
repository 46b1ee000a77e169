package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.OwnKeys;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The user's statement, with the shipped rows in place of the catalogs' tables and as few other edits as will do. */
final class StatementText {

    private final Planning planning;
    private final Span text;
    private final Map<TableUse, ShippedTable> tables;
    private final List<Reduction> reductions;
    private final List<Span> dropped;
    private final Edits edits;
    private final List<Span> gone;
    private final Map<OwnKeys.Restriction, List<String>> restrictions = new LinkedHashMap<>();

    /** The conditions that are {@code dropped} hold for all the rows that are shipped. */
    StatementText(
            Planning planning,
            Map<TableUse, ShippedTable> tables,
            List<Reduction> reductions,
            List<Span> dropped,
            Edits edits) {
        this.planning = planning;
        this.text = planning.query.statement();
        this.tables = tables;
        this.reductions = reductions;
        this.dropped = dropped;
        this.edits = edits;
        this.gone = edits.gone();
    }

    static List<Span> gone(List<Reduction> reductions, List<Span> dropped) {
        return Stream.concat(dropped.stream(), reductions.stream().flatMap(reduction -> reduction.gone().stream()))
                .toList();
    }

    /** The edits that make the text fit to be prepared, in which an operator's question mark is doubled. */
    static Splice escaped(Planning planning) {
        Span text = planning.query.statement();
        Splice splice = planning.query.splice();
        if (!planning.isPrepared) {
            splice.replaceSymbol(text, "?", "??");
        }
        return splice;
    }

    /** Refuses the statement if it cannot do without something that a column lacks. Returns what {@link Compensation#apply} does. */
    Set<Expr.Ref> check() throws SQLException {
        return Compensation.apply(planning, new Splice(), gone, all());
    }

    void restrict(OwnKeys.Restriction restriction, List<String> keys) {
        restrictions.put(restriction, keys);
    }

    List<ShippedTable> all() {
        return Stream.concat(tables.values().stream(), reductions.stream().map(Reduction::table))
                .toList();
    }

    /** {@code relations} gives each table's rows as a subquery. The hints of the own tables are kept if it is {@code forBraid}. */
    Sql render(Function<ShippedTable, Sql> relations, boolean forBraid) throws SQLException {
        Splice splice = escaped(planning);
        tables.forEach((use, table) -> replace(use, relations.apply(table), splice));
        new UnseenColumns(planning, tables, gone).keepOutOfStars(splice);
        Splice renames = new Splice();
        dropped.forEach(condition -> drop(condition, splice));
        for (Reduction reduction : reductions) {
            splice.discardWithin(reduction.block().fromClause());
            splice.replaceApart(
                    reduction.block().fromClause(),
                    Sql.format(
                            "%s AS %s",
                            relations.apply(reduction.table()), Sql.of(reduction.alias() + reduction.repeating())));
            reduction.dropped().forEach(condition -> drop(condition, splice));
            reduction.edits().forEach((span, sql) -> splice.replaceApart(span, Sql.of(sql)));
            reduction.edits().forEach((span, sql) -> renames.replace(span, Sql.of(sql)));
        }
        edits.applyReplacements(splice);
        List<Block> blocks = planning.scopes.tree().root().all(Block.class).stream()
                .filter(block -> !block.isWrite() && !edits.isGone(block.span()))
                .toList();

        Compensation.apply(planning, splice, gone, all());
        hideLooseEqualities(splice);
        for (Block block : blocks) {
            boolean isReduced =
                    reductions.stream().anyMatch(reduction -> reduction.block().equals(block));
            new PrimaryKeys(planning, renames, gone)
                    .extraKeys(block, use -> isReduced || !use.isOwn())
                    .ifPresent(keys -> splice.wrap(block.grouping().list(), Sql.EMPTY, keys));
        }
        keepLabels(blocks, splice);
        edits.applyItems(splice);
        for (Query.PlacedHints placed : forBraid ? planning.query.hints() : List.<Query.PlacedHints>of()) {
            Span last = text.slice(placed.afterToken(), placed.afterToken() + 1);
            if (!edits.isGone(last)
                    && tables.keySet().stream()
                            .noneMatch(use -> use.node == null || placed.standsIn(use.node.span()))) {
                splice.wrap(last, Sql.EMPTY, Sql.of(placed.hints().toSql()));
            }
        }
        addRestrictions(splice);
        return splice.render(text);
    }

    private void addRestrictions(Splice splice) {
        Map<Block, List<Sql>> conditions = new LinkedHashMap<>();
        restrictions.forEach((restriction, keys) -> conditions
                .computeIfAbsent(restriction.block(), block -> new ArrayList<>())
                .add(
                        keys.isEmpty()
                                ? Sql.of("1 = 0")
                                : planning.host.syntax().hasTextAmong(restriction.column(), keys)));
        conditions.forEach((block, all) -> {
            Term where = block.where();
            splice.wrap(
                    where == null ? block.fromClause() : where.span(),
                    Sql.of(where == null ? "" : "("),
                    Sql.format(where == null ? " WHERE %s " : ") AND %s ", Sql.join(" AND ", all)));
        });
    }

    private void replace(TableUse use, Sql rows, Splice splice) {
        // A table may have no columns, though shipped rows must have one.
        Sql relation = use.table.hasNoColumns() && planning.host.syntax().allowsNoColumns()
                ? Sql.format("(SELECT FROM %s AS braid_rows)", rows)
                : rows;
        Span name = use.name.span();
        boolean hasAlias = use.node != null ? use.node.alias() != null : TableNames.hasAlias(name);
        // Tables of two schemas may stand side by side under one name, but a subquery may not.
        String alias = hasNamesake(use) ? "braid_table_" + name.from() : planning.spell(use.name.last());
        if (use.node == null) {
            splice.replace(name, Sql.format("%s%s", relation, Sql.of(hasAlias ? " " : " AS " + alias + " ")));
        } else {
            Span renames = use.table.form().renames();
            String exposed = hasAlias ? use.node.exposedName().text() : alias;
            splice.replaceApart(
                    use.node.span(),
                    Sql.format("%s AS %s", relation, Sql.of(exposed + (renames == null ? "" : " " + renames.text()))));
        }
        // A subquery has no schema to qualify its columns with.
        for (Name column :
                hasAlias ? List.<Name>of() : planning.scopes.mentions().dottedNames()) {
            List<Identifier> parts = column.parts();
            if (parts.size() > 2
                    && tables.keySet().stream().noneMatch(other -> other.name.equals(column))
                    && !edits.isGone(column.span())
                    && IntStream.range(1, parts.size())
                            .allMatch(back -> back <= 3
                                    && parts.get(parts.size() - 1 - back)
                                            .value()
                                            .equalsIgnoreCase(use.name
                                                    .parts()
                                                    .get(3 - back)
                                                    .value()))) {
                splice.replace(column.span(), Sql.of(alias + "." + column.last().text()));
            }
        }
    }

    private boolean hasNamesake(TableUse use) {
        return use.block != null
                && use.block.from().relations().stream()
                        .anyMatch(other -> other instanceof From.Table table
                                && !table.equals(use.node)
                                && table.alias() == null
                                && planning.query
                                        .dialect()
                                        .mayBeSameRelation(table.name().last(), use.name.last()));
    }

    /** Past 2^53 several integers equal one double, and the index that the server has or builds on shipped rows would find only one. */
    private void hideLooseEqualities(Splice splice) throws SQLException {
        for (Condition condition :
                planning.host.syntax().looksUpLoosely() ? planning.conditions : List.<Condition>of()) {
            List<Comparison> tests = edits.isGone(condition.span()) ? List.of() : Comparison.of(condition.term());
            // The server takes a BETWEEN with one value at both ends for an equality.
            boolean isEquality = tests.size() == 2
                    ? tests.get(0)
                            .left()
                            .span()
                            .toString()
                            .equals(tests.get(1).right().span().toString())
                    : tests.size() == 1 && tests.get(0).operator() == Comparison.Operator.EQUAL;
            if (isEquality
                    && (isLoose(tests.get(0).left(), tests.get(0).right())
                            || isLoose(tests.get(0).right(), tests.get(0).left()))) {
                splice.wrap(condition.span(), Sql.of("(("), Sql.of(") IS TRUE)"));
            }
        }
    }

    private boolean isLoose(Term key, Term other) throws SQLException {
        Scopes.Origin shipped = planning.scopes.origin(key);
        if (shipped == null
                || shipped.use().isOwn()
                || !(shipped.ref().type().is(Type.Kind.BIGINT)
                        || shipped.ref().type().is(Type.Kind.NUMERIC))) {
            return false;
        }
        for (Term.Column name : planning.scopes.columnsIn(other)) {
            Scopes.Origin origin = planning.scopes.origin(name);
            if (origin != null
                    && (origin.ref().type().isFloat() || origin.ref().type().isText())) {
                return true;
            }
        }
        return false;
    }

    private static void drop(Span condition, Splice splice) {
        splice.discardWithin(condition);
        splice.replaceApart(condition, Sql.of("TRUE"));
    }

    private void keepLabels(List<Block> blocks, Splice splice) {

        Splice typed = escaped(planning);
        for (SelectItem item : blocks.stream()
                .flatMap(block -> block.items().stream())
                .filter(item -> item.alias() == null
                        && !item.isStar()
                        && !edits.isBlank(item)
                        && !splice.render(item.span()).equals(typed.render(item.span())))
                .toList()) {
            String label = planning.host.syntax().label(item);
            if (label != null) {
                splice.wrap(
                        item.span(),
                        Sql.EMPTY,
                        Sql.of(" AS " + planning.query.dialect().quote(label)));
            }
        }
    }
}
