package io.braid.rewriter.dialect.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Templates;
import io.braid.rewriter.federation.model.TimeSpan;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.TableForm;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What MySQL and MariaDB compute exactly. Texts are compared as bytes, and integers as signed. */
record MySqlRenderer(MySqlDialect dialect) implements Renderer {
    private static final int ROOM_IN_DAYS = 3;
    // It sorts and groups by only the first 1,024 bytes of a text.
    private static final int SORTED_CHARACTERS = 255;
    private static final Map<String, String> FIELDS = Map.of(
            "year",
            "YEAR",
            "quarter",
            "QUARTER",
            "month",
            "MONTH",
            "day",
            "DAYOFMONTH",
            "doy",
            "DAYOFYEAR",
            "week",
            "WEEKOFYEAR",
            "hour",
            "HOUR",
            "minute",
            "MINUTE");

    @Override
    public String name() {
        return dialect.name();
    }

    /** The drivers turn a zero date into NULL, and a {@code FLOAT} is sent with six digits only. */
    @Override
    public TypeMapping mapping(Type type) {
        String other = type.is(Kind.REAL) ? "({0} + 0e0)" : "{0}";
        return new TypeMapping(
                type.name(),
                type.isTime() || type.is(Kind.TIME) ? "CAST({0} AS CHAR)" : other,
                type.isCollated() || type.is(Kind.UUID) ? "CAST(CONVERT({0} USING utf8mb4) AS BINARY)" : "{0}");
    }

    @Override
    public @Nullable String template(Expr.Call call) {
        String standard = Templates.standard(call);
        Type from = call.arguments().isEmpty() ? call.type() : call.typeOf(0);
        TypeMapping mapping = mapping(from);
        String first = mapping.comparable();
        return switch (call.operator()) {
            case AND, OR, NOT, IS_TRUTH, EXISTS, NEGATE, WIDEN, PAD, SHORTEN, SUBSTRING -> standard;
            case IS_NULL -> "({0} <=> NULL)";
            case NOT_EQUAL, ORDERED -> "(" + first + " " + call.name() + " " + mapping.comparable("{1}") + ")";
            case EQUAL, IN_LIST -> {
                if (mayBeClipped(call)) {
                    yield "({0} = {1} AND {0} <= {1} AND {0} >= {1})";
                }
                yield mapping.comparesAsItIs() ? standard : equalityOfTexts(call, mapping);
            }
            case IS_DISTINCT ->
                mayBeClipped(call)
                        ? "(NOT ({0} <=> {1}) OR ({0} <> {1}) IS TRUE)"
                        : "(NOT (" + first + " <=> " + mapping.comparable("{1}") + "))";
            case IN_QUERY, QUANTIFIED -> {
                if (from.is(Kind.NUMERIC) && !dialect.isMariaDb()) {
                    // As in mayBeClipped, though the subquery's own type is not known here.
                    yield standard == null || from.floats() || from.scale() > MySqlDialect.MAX_SCALE
                            ? null
                            : standard.replace("{0}", "CAST({0} AS DECIMAL(65, " + from.scale() + "))");
                }
                yield mapping.comparesAsItIs() ? standard : null;
            }
            case LIKE -> "(CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin LIKE {1}" + call.detail() + ")";
            case ILIKE ->
                dialect.ilikeSyntax()
                        .map(fold ->
                                "(" + fold.foldPrefix() + "{0}" + fold.foldSuffix() + " LIKE {1}" + call.detail() + ")")
                        .orElse(null);
            case CASE_BLIND ->
                "(CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin REGEXP '[^ -~]' OR "
                        + Templates.caseBlind(call, "CONVERT({0} USING utf8mb4)") + ")";
            case ARITHMETIC -> arithmetic(call);
            case DAYS_BETWEEN -> "DATEDIFF({0}, {1})";
            case UNPAD -> "RTRIM({0})";
            case TO_FLOAT -> "({0} + 0e0)";
            case TO_TEXT -> from.isInteger() ? "CAST({0} + 0 AS CHAR)" : null;
            case CONVERT -> {
                if (call.arguments().get(0).is(Operator.EXTRACT) && from.scale() == 0) {
                    yield "{0}";
                }
                yield from.is(Kind.TIMESTAMP) && call.type().is(Kind.DATE) ? "CAST({0} AS DATE)" : null;
            }
            case FUNCTION -> {
                if (call.name().equals("abs")) {
                    yield standard;
                }
                yield call.name().equals("length") ? "CHAR_LENGTH({0})" : null;
            }
            // It may refuse to mix texts, and unifies other types by rules of its own.
            case CASE, COALESCE -> call.type().isExact() || call.type().is(Kind.BOOLEAN) ? standard : null;
            case EXTRACT ->
                from.is(Kind.TIMESTAMPTZ) || !FIELDS.containsKey(call.detail())
                        ? null
                        : FIELDS.get(call.detail()) + "({0})";
            case QUARTER_HOUR -> "IF({0} >= '2012-01-01', TO_SECONDS({0}) DIV 900, -({0} + 0))";
            case AGGREGATE ->
                switch (call.name()) {
                    case "count" -> call.detail().isEmpty() ? standard : "count(" + call.detail() + first + ")";
                    case "sum" -> from.is(Kind.REAL) ? null : standard;
                    case "min", "max" -> {
                        // As in groupKey.
                        if (from.isTime() && call.detail().equals(Expr.ANY_VALUE)) {
                            yield "min(CAST({0} AS CHAR))";
                        }
                        yield mapping.comparesAsItIs() ? standard : null;
                    }
                    default -> null;
                };
            default -> null;
        };
    }

    /** MySQL's hash join gives both keys one decimal type, and takes a number that is too large for that to equal its largest. */
    private boolean mayBeClipped(Expr.Call call) {
        if (dialect.isMariaDb()
                || call.is(Operator.IN_LIST)
                || call.arguments().stream()
                        .map(Expr::unwidened)
                        .anyMatch(side ->
                                side instanceof Expr.Constant || !side.type().isExact())) {
            return false;
        }
        Type left = call.arguments().get(0).unwidened().type();
        Type right = call.arguments().get(1).unwidened().type();
        return left.scale() != right.scale();
    }

    /** It has no samples, so each row is drawn by itself, as both methods allow. The limit has that done only once. */
    @Override
    public @Nullable String table(Input.Table table, String alias) {
        TableForm form = table.form();
        TableForm.Sample sample = form.sample();
        String rows = table.name() + (form.choice().isEmpty() ? "" : " " + form.choice());
        if (sample == null) {
            return rows + " " + alias;
        }
        // A seed would repeat a sample only if the rows came in the same order, which a filter can change.
        return sample.seed() != null || sample.percent().doubleValue() > 100
                ? null
                : "(SELECT %s FROM %s WHERE RAND() * 100 < %s LIMIT %s) %s"
                        .formatted(
                                table.columns().stream()
                                        .map(column -> dialect.quote(column.name()))
                                        .collect(Collectors.joining(", ")),
                                rows,
                                sample.percent(),
                                Long.MAX_VALUE,
                                alias);
    }

    @Override
    public String constant(Expr.Constant constant) throws Declined {
        Object value = constant.value();
        Optional<String> plain = Templates.plainConstant(constant);
        if (plain.isPresent() || value == null) {
            return plain.orElse("NULL");
        }
        if (value instanceof Double number) {
            Declined.unless(Double.isFinite(number), "MySQL has no " + number);
            return "(" + (number.toString().contains("E") ? number.toString() : number + "E0") + ")";
        }
        if (value instanceof String text) {
            return constant.type().is(Kind.BINARY) ? "X'" + text + "'" : MySqlDialect.string(text);
        }
        Declined.unless(!(value instanceof TimeSpan), "MySQL has no intervals");
        // A TIMESTAMP column is read in UTC.
        Object local = value instanceof OffsetDateTime time && Times.isOrdinary(time.toLocalDate())
                ? time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
                : value;
        String text = Times.text(local, "", " BC");
        Declined.unless(text.matches("[\\d :.-]+") && !text.matches("\\d{5}.*"), "MySQL has no such time as " + text);
        if (local instanceof LocalDate) {
            return "DATE '" + text + "'";
        }
        return (local instanceof LocalTime ? "TIME '" : "TIMESTAMP '") + text + "'";
    }

    /** A time that is converted as it is read is also compared as it is stored, with room for any zone. */
    @Override
    public Optional<Expr> indexable(Expr condition) {
        List<Expr> operands = condition.is(Operator.ORDERED) ? condition.arguments() : List.of();
        for (int side = 0; side < operands.size(); side++) {
            if (operands.get(side).unwidened() instanceof Expr.Ref ref
                    && ref.column() != null
                    && !ref.column().sql().equals(TypeMapping.AS_IT_IS)
                    && ref.type().isTime()
                    && operands.get(1 - side) instanceof Expr.Constant bound
                    && bound.value() instanceof TemporalAccessor time
                    && Times.isOrdinary(LocalDate.from(time))
                    && LocalDate.from(time).getYear() > 1971) {
                Expr day = new Expr.Constant(
                        Type.DATE, LocalDate.from(time).plusDays(side == 0 ? ROOM_IN_DAYS : -ROOM_IN_DAYS));
                return Optional.of(
                        Expr.verbatim(Type.BOOLEAN, List.of(ref, Expr.verbatim(side == 0 ? " < " : " > "), day)));
            }
        }
        return Optional.empty();
    }

    /** It knows nothing of a filter with no index. */
    @Override
    public double unknownSelectivity() {
        return 0.1;
    }

    @Override
    public void require(Rel.Select select) throws Declined {
        Declined.unless(
                !select.distinct() || select.types().stream().allMatch(this::comparesPlainly),
                "MySQL would compare texts under its own collation");
    }

    @Override
    public void require(Rel.SetOperation operation) throws Declined {
        Declined.unless(
                operation.operator().startsWith("UNION")
                        && operation.types().stream().allMatch(this::comparesPlainly),
                name() + " would compute this " + operation.operator() + " by its own rules");
    }

    @Override
    public void require(Relation.Join join) throws Declined {
        Declined.unless(join.type() != From.JoinType.FULL, "MySQL has no FULL JOIN");
    }

    @Override
    public void requireOuterColumn(Type type) throws Declined {
        Declined.unless(
                comparesPlainly(type),
                "MariaDB reuses a subquery's result for texts that are equal under their collation");
    }

    @Override
    public String groupKey(Expr key, String text) throws Declined {
        // Under the usual mode, its table of groups turns a date such as 2025-03-00 into the zero date. A number stays
        // what it is.
        if (key instanceof Expr.Ref && key.type().isTime()) {
            return text + ", " + text + " + 0";
        }
        return Renderer.super.groupKey(key, text) + (comparesPlainly(key.type()) ? "" : ", " + sortable(key, text));
    }

    /** Under {@code ONLY_FULL_GROUP_BY}, only from a column. */
    @Override
    public boolean computesFromGroupKey(String key) {
        return key.matches("\\w+\\.(\\w+|`[^`]*`)");
    }

    @Override
    public String sortKey(Rel.Sort sort, String text, boolean ofDistinctRows) throws Declined {
        // No index serves an order that begins with this test.
        String nulls = "(" + text + " <=> NULL)" + (sort.nullsFirst() ? " DESC, " : ", ");
        return (sort.nullsFirst() == sort.descending() ? nulls : "") + sortable(sort.key(), text) + sort.direction();
    }

    @Override
    public boolean sortsNullsFirst() {
        return true;
    }

    /** It would look each row up from an index on the key, or let its table of groups spill to disk. Sorting is three to five times as fast. */
    @Override
    public String forManyGroups(Rel.Select select) {
        List<Expr> keys = requireNonNull(select.groupBy());
        boolean readsOnlyKey = keys.size() == 1
                && select.items().stream()
                        .flatMap(Expr::parts)
                        .filter(Expr.Ref.class::isInstance)
                        .allMatch(keys::contains);
        boolean isStoredByKey = keys.stream()
                .anyMatch(key -> key instanceof Expr.Ref ref
                        && ref.column() != null
                        && ref.column().isInPrimaryKey());
        return readsOnlyKey || isStoredByKey ? "" : " SQL_BIG_RESULT";
    }

    @Override
    public List<String> limit(Rel.Select select) {
        return List.of(
                "",
                " LIMIT " + (select.limit() < 0 ? Long.MAX_VALUE : select.limit())
                        + (select.offset() > 0 ? " OFFSET " + select.offset() : ""));
    }

    /** Its own equality keeps too much, but can use an index; with ASCII constants it suits every character set. */
    private static String equalityOfTexts(Expr.Call call, TypeMapping mapping) {
        List<Expr> all = call.arguments();
        boolean isList = call.is(Operator.IN_LIST);
        String exact = mapping.comparable()
                + (!isList
                        ? " = " + mapping.comparable("{1}")
                        : IntStream.range(1, all.size())
                                .mapToObj(i -> all.get(i) instanceof Expr.Constant
                                        ? "{" + i + "}"
                                        : mapping.comparable("{" + i + "}"))
                                .collect(Collectors.joining(", ", " IN (", ")")));
        List<Expr> values = isList
                ? all.subList(1, all.size())
                : all.stream().filter(Expr.Constant.class::isInstance).toList();
        boolean ascii = !values.isEmpty()
                && values.stream()
                        .allMatch(each -> each instanceof Expr.Constant constant
                                && String.valueOf(constant.value()).chars().allMatch(c -> c < 0x80));
        return "(" + (ascii ? Templates.standard(call) + " AND " : "") + exact + ")";
    }

    private static @Nullable String arithmetic(Expr.Call call) {
        String symbol = call.name();
        if (call.type().isInteger()) {
            String operator = symbol.equals("/") ? "DIV" : symbol;
            // It would give NULL for a division by zero, and unsigned columns would make the result unsigned.
            return call.mayDivideByZero() ? null : "(CAST({0} AS SIGNED) " + operator + " CAST({1} AS SIGNED))";
        }
        if (call.type().isFloat()
                || call.type().floats()
                || symbol.equals("%")
                || call.type().scale() > MySqlDialect.MAX_SCALE) {
            return null;
        }
        return "(" + (call.type().scale() == 0 ? "CAST({0} AS DECIMAL(65))" : "{0}") + " " + symbol + " {1})";
    }

    private String sortable(Expr key, String text) throws Declined {
        Type type = key.unwidened().type();
        Declined.unless(
                comparesPlainly(type)
                        || type.is(Kind.UUID)
                        || type.is(Kind.ENUM)
                        || (type.precision() > 0 && type.precision() <= SORTED_CHARACTERS),
                "MySQL sorts and groups long values by their beginnings");
        return mapping(type).comparable(text);
    }

    private boolean comparesPlainly(Type type) {
        return mapping(type).comparesAsItIs() && !type.is(Kind.BINARY) && !type.is(Kind.OPAQUE);
    }
}
