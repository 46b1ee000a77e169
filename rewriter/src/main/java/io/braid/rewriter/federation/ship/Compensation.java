package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host.Lack;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Mentions;
import io.braid.rewriter.federation.model.Reading;
import io.braid.rewriter.federation.ship.LackingValues.Lacking;
import io.braid.rewriter.federation.ship.Usage.Kind;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Tree;
import io.braid.rewriter.sql.syntax.WithClauses;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Edits a statement so that it does not notice what a shipped column lacks, or else refuses it by name. */
final class Compensation {
    private static final Set<String> EXTREMES = Set.of("min", "max", "greatest", "least");
    private static final Set<String> OF_ANY_TEXT =
            Set.of("count lower upper length char_length md5 concat to_json to_jsonb".split(" "));
    private static final Set<Kind> BY_SIZE =
            Set.of(Kind.SORTED, Kind.SORTED_FOR_VALUE, Kind.COMPARED_BY_ORDER, Kind.ARITHMETIC);
    private static final Set<String> TRUTH_VALUES = Set.of("true", "false");
    // Doubles hold whole numbers of so many bits.
    private static final int MOST_MEMBERS = 53;

    private final Planning planning;
    private final Scopes scopes;
    private final HostSyntax syntax;
    private final LackingValues values;
    private final Span text;
    private final Splice splice;
    private final Set<Span> wrapped = new HashSet<>();
    private final Readings readings;
    private final ZeroDates zeroDates;
    private final Set<Expr.Ref> seen = new HashSet<>();

    private Compensation(Planning planning, Splice splice) {
        this.planning = planning;
        this.scopes = planning.scopes;
        this.syntax = planning.host.syntax();
        this.values = new LackingValues(planning);
        this.text = planning.query.statement();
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
        for (Name name : planning.scopes.namesIn(compensation.text)) {
            Lacking lacking = gone.stream().anyMatch(span -> span.contains(name.span()))
                            || compensation.isLabel(name.span())
                            || compensation.isInUsing(name.span())
                    ? null
                    : compensation.values.of(name.span());
            if (lacking != null) {
                compensation.mend(name.span(), lacking);
            }
        }
        for (Block block : planning.scopes.blocks()) {
            if (!block.items().isEmpty() && gone.stream().noneMatch(span -> span.contains(block.span()))) {
                compensation.mendResult(block);
            }
            for (From.Join join : block.from().joins()) {
                if (gone.stream().noneMatch(span -> span.contains(join.span()))) {
                    compensation.requireComparable(join);
                }
            }
        }
        return compensation.seen;
    }

    /** Where no block is known, or a row is one value, no name can be followed. */
    private void requireFollowed() throws SQLException {
        Mentions mentions = new Mentions(text);
        boolean hasUnnamedReads = text.mentions("returning") && text.mentions("*");
        for (Block block : scopes.blocks()) {
            for (From.Relation relation : block.from().relations()) {
                hasUnnamedReads |= new NeededColumns(planning, List.of()).usesRow(relation, block)
                        || (block.items().stream().anyMatch(SelectItem::isStar)
                                && !scopes.joins().isKnown(relation));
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

    private boolean isInUsing(Span name) {
        return text.isSequence(Levels.around(name).from() - 2, "using", "(")
                && Levels.around(name).split(",").contains(name);
    }

    /** No edit can reach the equalities of {@code USING} and {@code NATURAL}. */
    private void requireComparable(From.Join join) throws SQLException {
        for (Joins.Pair pair : scopes.joins().pairs(join)) {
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

    private void mend(Span mention, Lacking lacking) throws SQLException {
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
        Span value = mention;
        for (Span wider = wider(value); wider != null; wider = wider(value)) {
            if (wider.isAny(0, EXTREMES) && lacking.lack() != Lack.TRUTH) {
                mendExtreme(wider, lacking);
            }
            value = wider;
        }
        Usage usage = Usage.of(value);
        switch (lacking.lack()) {
            case TRUTH -> {
                List<Span> others = usage.others();
                if (usage.kind() == Kind.CONDITION
                        || (others != null
                                && others.get(0).size() == 1
                                && others.get(0).isAny(0, TRUTH_VALUES))) {
                    wrap(value, List.of("(", " <> 0)"));
                }
            }
            case LABEL_ORDER -> mendEnum(value, usage, lacking);
            case CASE_BLINDNESS -> mendCaseBlind(value, usage, lacking);
            default -> {
                boolean isByEquality = usage.kind() == Kind.COMPARED
                        || usage.kind() == Kind.GROUPED
                        || (!new Mentions(text).mayOrder()
                                && Stream.of("lower", "upper", "initcap", "ilike")
                                        .noneMatch(text::mentions));
                if (!(lacking.lack() == Lack.ORDER && isByEquality) && !needsOnlyText(value, usage, lacking)) {
                    throw lacking.refusal(around(value));
                }
            }
        }
    }

    /** A cast, or a function of texts, shows that the user knows it for one. */
    private void requireUsedAsText(Span mention, Lacking lacking) throws SQLException {
        Span value = mention;
        boolean isExtreme = false;
        for (Span wider = wider(value); wider != null; wider = wider(value)) {
            isExtreme |= wider.isAny(0, EXTREMES);
            value = wider;
        }
        Usage usage = Usage.of(value);
        List<Span> others = usage.others();
        boolean isCompared = others != null && others.stream().anyMatch(other -> other.is(0, TokenKind.NUMBER));
        if (isExtreme
                || isCompared
                || BY_SIZE.contains(usage.kind())
                || readings.functionAround(value)
                        .matches("sum|avg|round|abs|stddev.*|var.*|extract|date_trunc|date_part|year|month")) {
            throw lacking.refusal(around(value));
        }
    }

    /** The expression around a value that may give that value, or null. */
    private @Nullable Span wider(Span value) {
        Span level = Levels.around(value);
        int open = level.from() - 1;
        if (open < 0) {
            return null;
        }
        Span closed = text.slice(open, level.to() + 1);
        boolean followsName = text.is(open, "(") && text.isName(open - 1) && Clauses.endsOperand(text, open - 1);
        Span choice = followsName ? text.slice(open - 1, LackingValues.endOfCall(text, open)) : closed;
        boolean isList = followsName || text.is(open - 1, "in") || text.isSequence(open - 2, "distinct", "on");
        return LackingValues.choices(choice).contains(value)
                ? choice
                : level.equals(value) && text.is(open, "(") && !isList
                        ? closed
                        : !isList
                                        && level.is(0, "select")
                                        && value.from() == level.from() + 1
                                        && text.is(value.to(), "from")
                                        && !isRelation(closed)
                                ? closed
                                : null;
    }

    private boolean isRelation(Span brackets) {
        Span definition = scopes.definitionAround(brackets.slice(1, 2));
        return (definition != null && definition.to() == brackets.to())
                || scopes.blocks().stream()
                        .flatMap(block -> block.from().relations().stream())
                        .anyMatch(relation -> relation.span().from() == brackets.from());
    }

    /** For a server that takes a value for a text or for a number, as each operation wants. */
    private void mendByReading(Span mention, Lacking lacking) throws SQLException {
        Span value = mention;
        boolean isComputed = false;
        boolean isExtreme = false;
        for (Span wider = wider(value); wider != null; wider = wider(value)) {
            isComputed |= !wider.unwrap().equals(value.unwrap()) && !LackingValues.isExtreme(wider);
            isExtreme |= wider.isAny(0, EXTREMES);
            value = wider;
        }
        Usage.Kind kind = Usage.of(value).kind();
        Reading reading = readings.of(value);
        boolean isSorted = kind == Kind.SORTED && !sortsResult(value);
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
            List<String> position = position(splice.render(value), lacking);
            wrap(value, isSorted ? position : syntax.asNumber(position));
        }
    }

    /** For a constant, {@code FIND_IN_SET} counts the members that a set could have, and not those in its text. */
    private void mendSearch(Span set, Lacking lacking) throws SQLException {
        Span sought = Levels.around(set).split(",").get(0);
        if (sought.equals(set) || scopes.column(sought) != null) {
            return;
        }
        if (!scopes.namesIn(sought).isEmpty() || sought.mentions("?")) {
            Span arguments = Levels.around(set);
            Usage usage = Usage.of(text.slice(arguments.from() - 2, arguments.to() + 1));
            List<Span> others = usage.others();
            if (usage.kind() == Kind.CONDITION
                    || (others != null
                            && others.stream().allMatch(other -> other.text().equals("0")))) {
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
                        "IF(FIND_IN_SET(" + sought.text() + ", ",
                        ") > 0, " + all + ", " + splice.render(set).text() + ")"));
    }

    /** All functions but one read an instant as its local time. */
    private boolean needsOnlyLocalTime(Span value, Kind kind) {
        List<Span> others = readings.comparedWith(value);
        if (others != null) {
            return others.stream().allMatch(other -> scopes.namesIn(other).isEmpty());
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

    private void mendExtreme(Span call, Lacking lacking) throws SQLException {
        if (lacking.lack() != Lack.LABEL_ORDER) {
            throw lacking.refusal(call.text(0));
        }
        List<String> labelAt = syntax.labelAt(lacking.labels()).orElseThrow();
        for (Span choice : LackingValues.choices(call)) {
            requireLabel(choice, lacking, call.text(0));
            wrap(choice, position(splice.render(choice), lacking));
        }
        if (wrapped.add(call.slice(0, 1))) {
            splice.wrap(call, Sql.of(labelAt.get(0)), Sql.of(labelAt.get(1)));
        }
    }

    private void mendEnum(Span value, Usage usage, Lacking lacking) throws SQLException {
        List<Span> others = usage.others();
        if (usage.kind() == Kind.SORTED && !sortsResult(value)) {
            wrap(value, position(splice.render(value), lacking));
        } else if (usage.kind() == Kind.COMPARED_BY_ORDER && others != null) {
            wrap(value, position(splice.render(value), lacking));
            for (Span other : others) {
                requireLabel(other, lacking, around(value));
                wrap(other, position(splice.render(other), lacking));
            }
        } else if ((usage.kind() == Kind.COMPARED_BY_ORDER && !wrapped.contains(value))
                || usage.kind() == Kind.SORTED_FOR_VALUE
                || isOrderedRow(value, usage)) {
            throw lacking.refusal(around(value));
        }
    }

    private boolean isOrderedRow(Span value, Usage usage) {
        Span level = Levels.around(value);
        return usage.kind() == Kind.IN_ROW
                && level.from() > 0
                && EnumSet.of(Kind.SORTED, Kind.COMPARED_BY_ORDER)
                        .contains(Usage.of(text.slice(level.from() - 1, level.to() + 1))
                                .kind());
    }

    private void requireLabel(Span operand, Lacking lacking, String operation) throws SQLException {
        Lacking other = values.of(operand);
        String literal = Literals.string(operand);
        if (literal != null && !lacking.labels().contains(literal)) {
            throw new SQLDataException(
                    "'" + literal + "' is no value of the enum "
                            + lacking.column().name() + ".",
                    SqlState.INVALID_TEXT.code());
        }
        if (literal == null
                && !(operand.size() == 1 && operand.is(0, TokenKind.PARAMETER))
                && (other == null || !other.labels().equals(lacking.labels()))) {
            throw lacking.refusal(operation);
        }
    }

    /** Beside another type of text it compares as that does, which takes no edit. */
    private void mendCaseBlind(Span value, Usage usage, Lacking lacking) throws SQLException {
        List<String> lower = List.of("lower(", ")");
        List<Span> others = usage.others();
        if (usage.kind() == Kind.SORTED) {
            if (!sortsResult(value)) {
                wrap(value, lower);
            }
        } else if (others != null) {
            boolean areBlind = true;
            for (Span other : others) {
                Scopes.Origin origin = scopes.origin(other);
                areBlind &= Literals.string(other) != null
                        || (origin != null
                                && origin.column()
                                        .type()
                                        .equals(requireNonNull(lacking.stored().column())
                                                .type()));
            }
            for (Span operand :
                    areBlind ? Stream.concat(Stream.of(value), others.stream()).toList() : List.<Span>of()) {
                wrap(operand, lower);
            }
        } else if (!needsOnlyText(value, usage, lacking)
                && !text.is(value.to(), "ilike")
                && !text.is(value.to(), "||")) {
            throw lacking.refusal(around(value));
        }
    }

    private boolean needsOnlyText(Span value, Usage usage, Lacking lacking) {
        Catalog.StoredColumn source = requireNonNull(lacking.stored().column());
        Span level = Levels.around(value);
        return switch (usage.kind()) {
            case SELECTED -> true;
            case TESTED_FOR_NULL -> source.quirk() != Catalog.Quirk.NULL_TEST;
            // A cast keeps a collation.
            case CAST ->
                !source.type().isText() && (text.is(value.to() + 1, "text") || text.is(value.to() + 1, "varchar"));
            default ->
                level.equals(value)
                        && text.isAny(
                                level.from() - 2,
                                lacking.lack() == Lack.CASE_BLINDNESS ? OF_ANY_TEXT : Set.of("count"));
        };
    }

    /** What is done to a block's result by position, by label or as a whole. */
    private void mendResult(Block block) throws SQLException {
        Span level = Levels.around(block.span());
        boolean isUnion = Clauses.hasSetOperator(level);
        List<Scopes.RelationColumn> outputs =
                scopes.outputs(isUnion ? level : block.span(), new From.Other(block.span(), null), false);
        boolean dropsRepeats =
                (block.modifiers().is(0, "distinct") && block.modifiers().size() == 1)
                        || (isUnion
                                && IntStream.range(0, level.size())
                                        .anyMatch(i -> Clauses.followsSetOperator(level, i)
                                                && !level.is(i - 1, "all")
                                                && !level.is(i, "all")));
        List<Scopes.RelationColumn> grouped = new ArrayList<>(dropsRepeats ? outputs : List.of());
        for (Span key : Clauses.body(block.tail(), "group").split(",")) {
            Optional.ofNullable(scopes.output(block, key, true)).ifPresent(grouped::add);
        }
        for (Scopes.RelationColumn output : grouped) {
            Lacking lacking = values.of(output);
            if (lacking != null && (lacking.lack() == Lack.TYPE || lacking.lack() == Lack.CASE_BLINDNESS)) {
                throw lacking.refusal("grouping");
            }
            noteSeen(lacking);
        }
        boolean isShown = !scopes.isRelation(block) && !text.is(level.from() - 2, "exists");
        for (Scopes.RelationColumn output : scopes.outputs(block.span(), new From.Other(block.span(), null), false)) {
            Lacking lacking = isShown && output.definitions().isEmpty() ? values.of(output) : null;
            if (lacking != null
                    && (lacking.lack() == Lack.ZERO_DATE
                            ? !zeroDates.isFilteredOut(output)
                            : lacking.lack() == Lack.INSTANT && !planning.query.isRead())) {
                seen.add(lacking.stored());
            }
        }
        Span query = level.rest(WithClauses.endBefore(level, block.span()));
        boolean isClosed = (isUnion || dropsRepeats) && planning.hasEnumType();
        if (mendOrder(Clauses.body(block.tail(), "order"), outputs, isClosed) && isClosed) {
            // After DISTINCT or a union, a query can be sorted only by what it selects.
            int order = Clauses.body(block.tail(), "order").from() - 2;
            int start = isUnion
                    ? query.from() + Math.max(0, query.find("select"))
                    : block.span().from();
            splice.wrap(text.slice(start, order), Sql.of("SELECT * FROM ("), Sql.of(") braid_sorted"));
        }
        requireNoOrderAfterBrackets(level, outputs);
    }

    private void requireNoOrderAfterBrackets(Span level, List<Scopes.RelationColumn> outputs) throws SQLException {
        Span outer = level.from() == 0 ? level : Levels.around(text.slice(level.from() - 1, level.from()));
        boolean isBranch = level.from() > 0
                && (outer.from() == level.from() - 1 || Clauses.followsSetOperator(text, level.from() - 1))
                && Tree.isQuery(outer);
        Span whole = isBranch ? outer : level;
        int order = whole.find("order");
        boolean isSorted = order > 0
                && scopes.blocks().stream()
                        .noneMatch(block ->
                                block.span().contains(whole.slice(order, order + 1)) && whole.contains(block.span()));
        for (Scopes.RelationColumn output : isSorted ? outputs : List.<Scopes.RelationColumn>of()) {
            Lacking lacking = values.of(output);
            if (lacking != null && !lacking.keepsOrder()) {
                throw lacking.refusal("this ORDER BY");
            }
            noteSeen(lacking);
        }
    }

    /** Returns whether it has changed a key. {@code byLabel} if the keys can name only the result's columns. */
    private boolean mendOrder(Span keys, List<Scopes.RelationColumn> outputs, boolean byLabel) throws SQLException {
        Map<Span, Sql> changed = new HashMap<>();
        Map<Span, Sql> unqualified = new HashMap<>();
        for (Tail.SortItem item : new Tail(keys, null, null).sortItems()) {
            Span key = item.expression();
            int index = indexIn(outputs, key);
            Scopes.RelationColumn output = index < 0 ? null : outputs.get(index);
            Lacking lacking = output == null ? values.of(key) : values.of(output);
            if (lacking == null || lacking.keepsOrder()) {
                noteSeen(lacking);
                if (index >= 0) {
                    unqualified.put(key, Sql.of(String.valueOf(index + 1)));
                }
                continue;
            }
            Sql value = output == null || (!byLabel && !isLabel(key))
                    ? splice.render(key)
                    : byLabel ? label(output) : definition(output);
            if (value == null || (!lacking.hasLabels() && lacking.lack() != Lack.CASE_BLINDNESS)) {
                throw lacking.refusal("ORDER BY " + key);
            }
            List<String> around = lacking.hasLabels() ? position(value, lacking) : List.of("lower(", ")");
            if (output == null || (!byLabel && !isLabel(key))) {
                wrap(key, around);
            } else {
                changed.put(key, Sql.format("%s%s%s", Sql.of(around.get(0)), value, Sql.of(around.get(1))));
            }
        }

        changed.forEach(splice::replace);
        if (byLabel && !changed.isEmpty()) {
            unqualified.forEach(splice::replace);
        }
        return !changed.isEmpty();
    }

    /** The result's column that a sort key is: by position, by label, or by being the same expression. */
    private int indexIn(List<Scopes.RelationColumn> outputs, Span key) {
        long position = Literals.count(key).orElse(0);
        if (position > 0) {
            return position <= outputs.size() ? (int) position - 1 : -1;
        }
        Optional<Scopes.RelationColumn> labelled =
                key.size() == 1 && key.isName(0) ? scopes.find(outputs, Identifier.at(key, 0)) : Optional.empty();
        return labelled.or(() -> outputs.stream()
                        .filter(output -> output.definitions().stream()
                                .anyMatch(item -> item.toString().equals(key.toString())))
                        .findFirst())
                .map(outputs::indexOf)
                .orElse(-1);
    }

    private @Nullable Sql label(Scopes.RelationColumn output) {
        return output.name().isEmpty() ? null : Sql.of(planning.query.dialect().quote(output.name()));
    }

    private @Nullable Sql definition(Scopes.RelationColumn output) {
        if (!output.definitions().isEmpty()) {
            return splice.render(output.definitions().get(0));
        }
        Identifier relation = output.passedOn().isEmpty()
                ? null
                : output.passedOn().get(0).relation().exposedName();
        return relation == null
                ? null
                : Sql.of(planning.spell(relation) + "."
                        + planning.query.dialect().quote(output.name()));
    }

    /** Whether a value is a key of its block's own {@code ORDER BY}, which {@link #mendResult} sees to. */
    private boolean sortsResult(Span value) {
        Block block = scopes.blockOf(value);
        return block != null
                && new Tail(Clauses.body(block.tail(), "order"), null, null)
                        .sortItems().stream().anyMatch(item -> item.expression().equals(value));
    }

    /** Whether it is such a key that names one of the result's columns, by position or by label. */
    private boolean isLabel(Span key) throws SQLException {
        Block block = scopes.blockOf(key);
        return block != null && key.size() == 1 && sortsResult(key) && scopes.output(block, key, false) != null;
    }

    /** For a value that is grouped, sorted or stored. The stand-in of a zero date does as well as it there, and is judged where it is selected. */
    private void noteSeen(@Nullable Lacking lacking) {
        if (lacking != null && lacking.lack() == Lack.INSTANT) {
            seen.add(lacking.stored());
        }
    }

    private void wrap(Span value, List<String> around) {
        if (wrapped.add(value)) {
            splice.wrap(value, Sql.of(around.get(0)), Sql.of(around.get(1)));
        }
    }

    private String around(Span value) {
        return "\"" + text.slice(Math.max(0, value.from() - 2), Math.min(text.size(), value.to() + 2)) + "\"";
    }
}
