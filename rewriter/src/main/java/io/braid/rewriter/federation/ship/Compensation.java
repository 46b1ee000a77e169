package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host.Lack;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Reading;
import io.braid.rewriter.federation.ship.LackingValues.Lacking;
import io.braid.rewriter.federation.ship.Usage.Kind;
import io.braid.rewriter.query.Resolver;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Edits a statement so that it does not notice what a shipped column lacks, or else refuses it by name. */
final class Compensation {
    private static final Set<String> EXTREMES = Set.of("min", "max", "greatest", "least");
    private static final Set<String> OF_ANY_TEXT =
            Set.of("count lower upper length char_length md5 concat to_json to_jsonb".split(" "));
    private static final Set<Kind> BY_SIZE =
            Set.of(Kind.SORTED, Kind.SORTED_FOR_VALUE, Kind.COMPARED_BY_ORDER, Kind.ARITHMETIC);
    // Doubles hold whole numbers of so many bits.
    private static final int MOST_MEMBERS = 53;

    private final Planning planning;
    private final Scopes scopes;
    private final HostSyntax syntax;
    private final LackingValues values;
    private final Tree tree;
    private final Splice splice;
    private final Set<Span> wrapped = new HashSet<>();
    private final Set<Span> mendedExtremes = new HashSet<>();
    private final Readings readings;
    private final ZeroDates zeroDates;
    private final Set<Expr.Ref> seen = new HashSet<>();

    private Compensation(Planning planning, Splice splice) {
        this.planning = planning;
        this.scopes = planning.scopes;
        this.syntax = planning.host.syntax();
        this.values = new LackingValues(planning);
        this.tree = scopes.tree();
        this.splice = splice;
        this.readings = new Readings(planning);
        this.zeroDates = new ZeroDates(planning, splice);
    }

    /** Returns the columns in which the statement could see what stands in for a zero date or for an instant. The server does not see the pieces that are {@code gone}. */
    static Set<Expr.Ref> apply(Planning planning, Splice splice, List<Span> gone, List<ShippedTable> tables)
            throws SQLException {
        Compensation compensation = new Compensation(planning, splice);
        if (tables.stream().flatMap(table -> table.columns().stream()).allMatch(column -> column.lack() == null)) {
            return Set.of();
        }
        compensation.requireFollowed();
        Predicate<Node> isSeen = node -> gone.stream().noneMatch(span -> span.contains(node.span()));
        for (Term.Column name : planning.scopes.columnsIn(compensation.tree.root())) {
            Lacking lacking = isSeen.test(name) && !compensation.isLabel(name) ? compensation.values.of(name) : null;
            if (lacking != null) {
                compensation.mend(name, lacking);
            }
        }
        for (QueryNode query : compensation.tree.root().all(QueryNode.class)) {
            if (isSeen.test(query)) {
                compensation.mendResult(query);
            }
        }
        for (Block block : planning.scopes.blocks()) {
            for (From.Join join : block.from().joins()) {
                if (isSeen.test(join)) {
                    compensation.requireComparable(join);
                }
            }
        }
        return compensation.seen;
    }

    /** Where no block is known, or a row is one value, no name can be followed. */
    private void requireFollowed() throws SQLException {
        Mentions mentions = scopes.mentions();
        boolean hasUnnamedReads = false;
        for (Block block : scopes.blocks()) {
            hasUnnamedReads |= block.returning().stream().anyMatch(SelectItem::isStar);
            for (From.Relation relation : block.from().relations()) {
                hasUnnamedReads |= new NeededColumns(planning, List.of()).usesRow(relation, block)
                        || (block.hasStar() && !scopes.isKnown(relation));
            }
        }
        for (TableUse use : scopes.shipped()) {
            boolean isLost = use.block == null || use.node == null;
            for (Expr.Ref column : isLost || hasUnnamedReads ? use.columns() : List.<Expr.Ref>of()) {
                Lacking lacking = values.of(column);
                if (lacking == null || lacking.lack() == Lack.TRUTH) {
                    continue;
                }
                if (lacking.lack() == Lack.ZERO_DATE || lacking.lack() == Lack.INSTANT) {
                    seen.add(column);
                } else if (isLost
                        && mentions.hasName(lacking.column().name())
                        && (mentions.mayOrder() || lacking.lack() != Lack.LABEL_ORDER || !planning.hasEnumType())) {
                    throw lacking.refusal("a statement in this form");
                }
            }
        }
    }

    /** No edit can reach the equalities of {@code USING} and {@code NATURAL}. */
    private void requireComparable(From.Join join) throws SQLException {
        for (Resolver.Pair<Scopes.RelationColumn> pair : scopes.pairs(join)) {
            for (Scopes.RelationColumn column : List.of(pair.left(), pair.right())) {
                Lacking lacking = values.of(column);
                boolean isComparable = lacking == null
                        || switch (lacking.lack()) {
                            case TYPE, CASE_BLINDNESS -> false;
                            case TRUTH, ORDER, MIXED -> true;
                            case ZERO_DATE, INSTANT -> {
                                seen.add(lacking.stored());
                                yield true;
                            }
                            case LABEL_ORDER, MEMBERS, BYTES, VALUE ->
                                planning.hasEnumType() || readings.kindOf(pair.left()) == readings.kindOf(pair.right());
                        };
                if (lacking != null && !isComparable) {
                    throw lacking.refusal("the join on " + column.name());
                }
            }
        }
    }

    private void mend(Term mention, Lacking lacking) throws SQLException {
        if (lacking.lack() == Lack.ZERO_DATE) {
            if (!zeroDates.mend(mention)) {
                seen.add(lacking.stored());
            }
            return;
        }
        if (lacking.lack() == Lack.MIXED) {
            requireUsedAsText(mention, lacking);
            return;
        }
        if (!planning.hasEnumType()) {
            mendByReading(mention, lacking);
            return;
        }
        Term value = mention;
        for (Term wider = wider(value); wider != null; wider = wider(value)) {
            if (isExtreme(wider) && lacking.lack() != Lack.TRUTH) {
                mendExtreme((Term.Call) wider, lacking);
            }
            value = wider;
        }
        Usage usage = Usage.of(value, tree);
        switch (lacking.lack()) {
            case TRUTH -> {
                List<Term> others = usage.others();
                if (usage.kind() == Kind.CONDITION
                        || (others != null && others.get(0).is(Term.Literal.Kind.BOOLEAN))) {
                    wrap(value, List.of("(", " <> 0)"));
                }
            }
            case LABEL_ORDER -> mendEnum(value, usage, lacking);
            case CASE_BLINDNESS -> mendCaseBlind(value, usage, lacking);
            default -> {
                boolean isByEquality = usage.kind() == Kind.COMPARED
                        || usage.kind() == Kind.GROUPED
                        || (!scopes.mentions().mayOrder()
                                && Stream.of("lower", "upper", "initcap", "ilike")
                                        .noneMatch(scopes.mentions()::hasName));
                if (!(lacking.lack() == Lack.ORDER && isByEquality) && !needsOnlyText(value, usage, lacking)) {
                    throw lacking.refusal(around(value));
                }
            }
        }
    }

    /** A cast, or a function of texts, shows that the user knows it for one. */
    private void requireUsedAsText(Term mention, Lacking lacking) throws SQLException {
        Term value = mention;
        boolean isExtreme = false;
        for (Term wider = wider(value); wider != null; wider = wider(value)) {
            isExtreme |= isExtreme(wider);
            value = wider;
        }
        Usage usage = Usage.of(value, tree);
        List<Term> others = usage.others();
        boolean isCompared = others != null && others.stream().anyMatch(other -> other.is(Term.Literal.Kind.NUMBER));
        if (isExtreme
                || isCompared
                || BY_SIZE.contains(usage.kind())
                || readings.functionAround(value)
                        .matches("sum|avg|round|abs|stddev.*|var.*|extract|date_trunc|date_part|year|month")) {
            throw lacking.refusal(around(value));
        }
    }

    /** The expression around a value that may give that value, or null. */
    private @Nullable Term wider(Term value) {
        Node parent = tree.parent(value);
        if (parent instanceof Term choice) {
            return LackingValues.choices(choice).contains(value) ? choice : null;
        }
        Term.Subquery subquery = parent instanceof SelectItem
                        && tree.parent(parent) instanceof Block block
                        && block.items().size() == 1
                ? tree.asOperand(block)
                : null;
        boolean isSet = subquery != null
                && tree.parent(subquery) instanceof Term.Operation test
                && (test.is("exists")
                        || test.is("array")
                        || (Readings.testsSet(test) && !test.operands().get(0).equals(subquery)));
        return isSet ? null : subquery;
    }

    private static boolean isExtreme(Term term) {
        return term instanceof Term.Call call && EXTREMES.contains(call.function());
    }

    /** For a server that takes a value for a text or for a number, as each operation wants. */
    private void mendByReading(Term mention, Lacking lacking) throws SQLException {
        Term value = mention;
        boolean isComputed = false;
        boolean isExtreme = false;
        for (Term wider = wider(value); wider != null; wider = wider(value)) {
            isComputed |= !LackingValues.isExtreme(wider);
            isExtreme |= isExtreme(wider);
            value = wider;
        }
        Usage.Kind kind = Usage.of(value, tree).kind();
        Reading reading = readings.of(value);
        boolean isSorted = kind == Kind.SORTED && sortedBy(value) == null;
        if (lacking.lack() == Lack.INSTANT) {
            if (isExtreme || !needsOnlyLocalTime(value, kind)) {
                seen.add(lacking.stored());
            }
            return;
        }
        boolean isKept = switch (lacking.lack()) {
            case BYTES ->
                reading == Reading.NUMBER
                        || reading == Reading.AS_IT_IS
                        || readings.functionAround(value).matches("hex|bin|conv");
            case LABEL_ORDER, MEMBERS ->
                reading == Reading.NUMBER
                        ? !isComputed
                                && !isExtreme
                                && (lacking.lack() == Lack.LABEL_ORDER
                                        || lacking.labels().size() <= MOST_MEMBERS)
                        : isComputed || reading != Reading.UNKNOWN;
            case TYPE ->
                reading == Reading.AS_IT_IS || readings.functionAround(value).matches("(st_|mbr).*|hex|length");
            default ->
                (reading == Reading.TEXT || reading == Reading.AS_IT_IS)
                        && !isExtreme
                        && !isSorted
                        && kind != Kind.COMPARED_BY_ORDER;
        };
        if (!isKept) {
            throw lacking.refusal(around(value));
        }
        if (lacking.lack() == Lack.MEMBERS
                && !isComputed
                && readings.functionAround(value).equals("find_in_set")) {
            mendSearch(value, lacking);
        }
        if (lacking.hasLabels() && !isComputed && (isSorted || reading == Reading.NUMBER)) {
            List<String> position = position(render(value), lacking);
            wrap(value, isSorted ? position : syntax.asNumber(position));
        }
    }

    /** For a constant, {@code FIND_IN_SET} counts the members that a set could have, and not those in its text. */
    private void mendSearch(Term set, Lacking lacking) throws SQLException {
        Term.Call search = (Term.Call) requireNonNull(tree.parent(set));
        Term sought = search.arguments().get(0);
        if (sought.equals(set) || scopes.column(sought) != null) {
            return;
        }
        if (!scopes.columnsIn(sought).isEmpty() || sought.has(Term.Parameter.class)) {
            Usage usage = Usage.of(search, tree);
            List<Term> others = usage.others();
            if (usage.kind() == Kind.CONDITION
                    || (others != null
                            && others.stream()
                                    .allMatch(other -> other.spelling().equals("0")))) {
                return;
            }
            throw lacking.refusal("the place that FIND_IN_SET gives");
        }
        String all = planning.query
                .dialect()
                .stringLiteral(String.join(",", lacking.labels()))
                .orElseThrow(() -> lacking.refusal("FIND_IN_SET"));
        wrap(
                set,
                List.of(
                        "IF(FIND_IN_SET(" + sought.span().text() + ", ",
                        ") > 0, " + all + ", " + render(set).text() + ")"));
    }

    /** All functions but one read an instant as its local time. */
    private boolean needsOnlyLocalTime(Term value, Kind kind) {
        List<Term> others = readings.comparedWith(value);
        if (others != null) {
            return others.stream().allMatch(other -> scopes.columnsIn(other).isEmpty());
        }
        return switch (kind) {
            case SELECTED -> planning.query.isRead();
            case TESTED_FOR_NULL, ARITHMETIC, CAST -> true;
            case OTHER -> !readings.functionAround(value).matches("|unix_timestamp");
            default -> false;
        };
    }

    private List<String> position(Sql value, Lacking lacking) {
        return syntax.position(value.text(), lacking.labels(), lacking.lack() == Lack.MEMBERS);
    }

    private void mendExtreme(Term.Call call, Lacking lacking) throws SQLException {
        if (lacking.lack() != Lack.LABEL_ORDER) {
            throw lacking.refusal(call.name().toString());
        }
        List<String> labelAt = syntax.labelAt(lacking.labels()).orElseThrow();
        for (Term choice : LackingValues.choices(call)) {
            requireLabel(choice, lacking, call.name().toString());
            wrap(choice, position(render(choice), lacking));
        }
        if (mendedExtremes.add(call.span())) {
            splice.wrap(call.span(), Sql.of(labelAt.get(0)), Sql.of(labelAt.get(1)));
        }
    }

    private void mendEnum(Term value, Usage usage, Lacking lacking) throws SQLException {
        List<Term> others = usage.others();
        if (usage.kind() == Kind.SORTED && sortedBy(value) == null) {
            wrap(value, position(render(value), lacking));
        } else if (usage.kind() == Kind.COMPARED_BY_ORDER && others != null) {
            wrap(value, position(render(value), lacking));
            for (Term other : others) {
                requireLabel(other, lacking, around(value));
                wrap(other, position(render(other), lacking));
            }
        } else if ((usage.kind() == Kind.COMPARED_BY_ORDER && !wrapped.contains(value.span()))
                || usage.kind() == Kind.SORTED_FOR_VALUE
                || isOrderedRow(value)) {
            throw lacking.refusal(around(value));
        }
    }

    private boolean isOrderedRow(Term value) {
        return tree.parent(value) instanceof Term row
                && row.is("row")
                && EnumSet.of(Kind.SORTED, Kind.COMPARED_BY_ORDER)
                        .contains(Usage.of(row, tree).kind());
    }

    private void requireLabel(Term operand, Lacking lacking, String operation) throws SQLException {
        Lacking other = values.of(operand);
        String literal = operand.string();
        if (literal != null && !lacking.labels().contains(literal)) {
            throw new SQLDataException(
                    "'" + literal + "' is no value of the enum "
                            + lacking.column().name() + ".",
                    SqlState.INVALID_TEXT.code());
        }
        if (literal == null
                && !(operand instanceof Term.Parameter)
                && (other == null || !other.labels().equals(lacking.labels()))) {
            throw lacking.refusal(operation);
        }
    }

    /** Beside another type of text it compares as that does, which takes no edit. */
    private void mendCaseBlind(Term value, Usage usage, Lacking lacking) throws SQLException {
        List<String> lower = List.of("lower(", ")");
        List<Term> others = usage.others();
        if (usage.kind() == Kind.SORTED) {
            if (sortedBy(value) == null) {
                wrap(value, lower);
            }
        } else if (others != null) {
            boolean areBlind = true;
            for (Term other : others) {
                Scopes.Origin origin = scopes.origin(other);
                areBlind &= other.string() != null
                        || (origin != null
                                && origin.column()
                                        .type()
                                        .equals(requireNonNull(lacking.stored().column())
                                                .type()));
            }
            for (Term operand :
                    areBlind ? Stream.concat(Stream.of(value), others.stream()).toList() : List.<Term>of()) {
                wrap(operand, lower);
            }
        } else if (!needsOnlyText(value, usage, lacking)
                && !(tree.parent(value) instanceof Term test && (test.is("ilike") || test.is("||")))) {
            throw lacking.refusal(around(value));
        }
    }

    private boolean needsOnlyText(Term value, Usage usage, Lacking lacking) {
        Catalog.StoredColumn source = requireNonNull(lacking.stored().column());
        return switch (usage.kind()) {
            case SELECTED -> true;
            case TESTED_FOR_NULL -> source.quirk() != Catalog.Quirk.NULL_TEST;
            // A cast keeps a collation.
            case CAST ->
                !source.type().isText()
                        && tree.parent(value) instanceof Term.Cast cast
                        && cast.type().words().matches("text|varchar");
            default ->
                tree.parent(value) instanceof Term.Call call
                        && call.arguments().size() == 1
                        && !call.isDistinct()
                        && (lacking.lack() == Lack.CASE_BLINDNESS ? OF_ANY_TEXT : Set.of("count"))
                                .contains(call.function());
        };
    }

    /** What is done to a query's result by position, by label or as a whole. */
    private void mendResult(QueryNode query) throws SQLException {
        if (query instanceof QueryNode.SetOperation operation
                && !operation.operator().equals("UNION ALL")) {
            requireGroupable(scopes.outputs(query));
        } else if (query instanceof QueryNode.Sorted sorted) {
            mendSorted(sorted);
        } else if (query instanceof Block block && !block.isWrite()) {
            mendBlock(block);
        }
    }

    private void mendBlock(Block block) throws SQLException {
        List<Scopes.RelationColumn> outputs = scopes.outputs(block);
        List<Scopes.RelationColumn> grouped = new ArrayList<>(block.isDistinct() ? outputs : List.of());
        for (Term key : block.grouping().keys()) {
            Optional.ofNullable(scopes.output(block, key, true)).ifPresent(grouped::add);
        }
        requireGroupable(grouped);
        boolean isShown = !scopes.isRelation(block) && !tree.isTestedForRows(block);
        for (Scopes.RelationColumn output : outputs) {
            Lacking lacking = isShown && output.definitions().isEmpty() ? values.of(output) : null;
            if (lacking != null
                    && (lacking.lack() == Lack.ZERO_DATE
                            ? !zeroDates.isFilteredOut(output)
                            : lacking.lack() == Lack.INSTANT && !planning.query.isRead())) {
                seen.add(lacking.stored());
            }
        }
        mendOrder(block, outputs, block.isDistinct() && planning.hasEnumType());
    }

    private void mendSorted(QueryNode.Sorted sorted) throws SQLException {
        List<Scopes.RelationColumn> outputs = scopes.outputs(sorted.query());
        if (sorted.query() instanceof QueryNode.SetOperation) {
            mendOrder(sorted, outputs, planning.hasEnumType());
            return;
        }
        // After parentheses, a key may also be a column of the query's tables.
        for (Scopes.RelationColumn output : sorted.tail().isSorted() ? outputs : List.<Scopes.RelationColumn>of()) {
            Lacking lacking = values.of(output);
            if (lacking != null && !lacking.keepsOrder()) {
                throw lacking.refusal("this ORDER BY");
            }
            noteSeen(lacking);
        }
    }

    private void requireGroupable(List<Scopes.RelationColumn> columns) throws SQLException {
        for (Scopes.RelationColumn column : columns) {
            Lacking lacking = values.of(column);
            if (lacking != null && (lacking.lack() == Lack.TYPE || lacking.lack() == Lack.CASE_BLINDNESS)) {
                throw lacking.refusal("grouping");
            }
            noteSeen(lacking);
        }
    }

    /** {@code byLabel} if the keys can name only the result's columns, as after {@code DISTINCT} or a union. */
    private void mendOrder(QueryNode query, List<Scopes.RelationColumn> outputs, boolean byLabel) throws SQLException {
        Map<Span, Sql> changed = new HashMap<>();
        Map<Span, Sql> unqualified = new HashMap<>();
        for (SortItem item : query.tail().orderBy()) {
            Term key = item.key();
            int index = indexIn(outputs, key);
            Scopes.RelationColumn output = index < 0 ? null : outputs.get(index);
            Lacking lacking = output == null ? values.of(key) : values.of(output);
            if (lacking == null || lacking.keepsOrder()) {
                noteSeen(lacking);
                if (index >= 0) {
                    unqualified.put(key.span(), Sql.of(String.valueOf(index + 1)));
                }
                continue;
            }
            boolean isInPlace = output == null || (!byLabel && !isLabel(key));
            Sql value = output == null || isInPlace ? render(key) : valueOf(output, byLabel);
            if (value == null || (!lacking.hasLabels() && lacking.lack() != Lack.CASE_BLINDNESS)) {
                throw lacking.refusal("ORDER BY " + key.span());
            }
            List<String> around = lacking.hasLabels() ? position(value, lacking) : List.of("lower(", ")");
            if (isInPlace) {
                wrap(key, around);
            } else {
                changed.put(key.span(), Sql.format("%s%s%s", Sql.of(around.get(0)), value, Sql.of(around.get(1))));
            }
        }

        changed.forEach(splice::replace);
        if (byLabel && !changed.isEmpty()) {
            unqualified.forEach(splice::replace);
            Span unsorted = query.span()
                    .slice(0, query.tail().span().from() - query.span().from());
            splice.wrap(unsorted, Sql.of("SELECT * FROM ("), Sql.of(") braid_sorted"));
        }
    }

    /** The result's column that a sort key is: by position, by label, or by being the same expression. */
    private int indexIn(List<Scopes.RelationColumn> outputs, Term key) {
        long position = key.count().orElse(0);
        if (position > 0) {
            return position <= outputs.size() ? (int) position - 1 : -1;
        }
        Optional<Scopes.RelationColumn> labelled =
                Optional.ofNullable(key.bareName()).flatMap(label -> scopes.find(outputs, label));
        return labelled.or(() -> outputs.stream()
                        .filter(output -> output.definitions().stream()
                                .anyMatch(item ->
                                        item.span().toString().equals(key.span().toString())))
                        .findFirst())
                .map(outputs::indexOf)
                .orElse(-1);
    }

    private @Nullable Sql valueOf(Scopes.RelationColumn output, boolean byLabel) {
        if (byLabel) {
            return output.name().isEmpty()
                    ? null
                    : Sql.of(planning.query.dialect().quote(output.name()));
        }
        if (!output.definitions().isEmpty()) {
            return render(output.definitions().get(0));
        }
        Identifier relation = output.passedOn().isEmpty()
                ? null
                : output.passedOn().get(0).relation().exposedName();
        return relation == null
                ? null
                : Sql.of(planning.spell(relation) + "."
                        + planning.query.dialect().quote(output.name()));
    }

    /** The query whose own {@code ORDER BY} has a value as a key, which {@link #mendOrder} sees to; or null. */
    private @Nullable QueryNode sortedBy(Term value) {
        return tree.parent(value) instanceof SortItem item && tree.parent(item) instanceof QueryNode query
                ? query
                : null;
    }

    /** Whether it is such a key that names one of the result's columns, by position or by label. */
    private boolean isLabel(Term key) throws SQLException {
        QueryNode query = sortedBy(key);
        return query != null && scopes.output(query, key, false) != null;
    }

    /** For a value that is grouped, sorted or stored. The stand-in of a zero date does as well as it there, and is judged where it is selected. */
    private void noteSeen(@Nullable Lacking lacking) {
        if (lacking != null && lacking.lack() == Lack.INSTANT) {
            seen.add(lacking.stored());
        }
    }

    private void wrap(Term value, List<String> around) {
        if (wrapped.add(value.span())) {
            splice.wrap(value.span(), Sql.of(around.get(0)), Sql.of(around.get(1)));
        }
    }

    private Sql render(Term term) {
        return splice.render(term.span());
    }

    private static String around(Term value) {
        return "\"" + value.span().widenedBy(2) + "\"";
    }
}
