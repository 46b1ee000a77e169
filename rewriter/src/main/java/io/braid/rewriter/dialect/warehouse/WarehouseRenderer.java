package io.braid.rewriter.dialect.warehouse;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Templates;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.PrefilterWriter;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a warehouse is trusted to compute: standard SQL on exact numbers and dates. Collations, NaN, overflow and the
 * precision of times all differ among them, and most have no boolean values.
 */
record WarehouseRenderer(Warehouse dialect) implements Renderer {
    // Leaves room in 38 digits for the sum of ten billion rows.
    private static final int MOST_SUMMED_DIGITS = 28;

    @Override
    public String name() {
        return dialect.name();
    }

    @Override
    public TypeMapping mapping(Type type) {
        String reader = switch (type.kind()) {
            case DATE -> dialect.timeAsText(KeyType.DATE);
            case TIMESTAMP -> dialect.timeAsText(KeyType.TIMESTAMP);
            case TIMESTAMPTZ -> dialect.timeAsText(KeyType.INSTANT);
            case TIME -> dialect.timeAsText(KeyType.OTHER);
            default -> "{0}";
        };
        return new TypeMapping(type.isExact() ? dialect.decimalType(type.scale()) : type.name(), reader, "{0}");
    }

    @Override
    public @Nullable String template(Expr.Call call) {
        List<Expr> arguments = call.arguments();
        if (call.is(Operator.AGGREGATE) && call.name().equals("sum")) {
            Type type = call.typeOf(0);
            return call.detail().isEmpty() && type.isExact() && type.precision() <= MOST_SUMMED_DIGITS
                    ? "sum(CAST({0} AS " + mapping(type).name() + "))"
                    : null;
        }
        boolean agrees = switch (call.operator()) {
            case AND, OR, NOT -> arguments.stream().allMatch(WarehouseRenderer::isCondition);
            case IS_NULL -> hasPlainNulls(arguments.get(0));
            case WIDEN -> call.type().isExact();
            case EQUAL, NOT_EQUAL, ORDERED, IN_LIST ->
                arguments.size() <= PrefilterWriter.LONGEST_LIST + 1 && compareExactly(arguments);
            case AGGREGATE ->
                (call.name().equals("count") && call.detail().isEmpty())
                        ? arguments.stream().allMatch(WarehouseRenderer::hasPlainNulls)
                        : call.name().matches("count|min|max") && compareExactly(arguments);
            default -> false;
        };
        return agrees ? Templates.standard(call) : null;
    }

    @Override
    public String constant(Expr.Constant constant) throws Declined {
        Object value = constant.value();
        if (value instanceof Boolean truth) {
            return truth ? "(1 = 1)" : "(1 = 0)";
        }
        return new PrefilterWriter(dialect)
                .literal(value instanceof String && !constant.type().isText() ? null : value)
                .map(literal -> literal.startsWith("-") ? "(" + literal + ")" : literal)
                .orElseThrow(() ->
                        new Declined(name() + " might read a constant of type " + constant.type() + " differently"));
    }

    /** Tests of a text or a time against constants become prefilters. */
    @Override
    public Expr loosen(Expr condition) {
        if (!(condition instanceof Expr.Call call)) {
            return condition;
        }
        List<Expr> arguments = call.arguments();
        if (call.is(Operator.AND) || call.is(Operator.OR)) {
            return Expr.junction(
                    call.operator(), arguments.stream().map(this::loosen).toList());
        }
        List<Expr> variables = arguments.stream()
                .filter(argument -> !(argument instanceof Expr.Constant))
                .toList();
        if (variables.size() != 1 || !(variables.get(0).unwidened() instanceof Expr.Ref column)) {
            return condition;
        }
        boolean columnFirst = arguments.get(0).equals(variables.get(0));
        List<@Nullable Object> values = new ArrayList<>();
        arguments.stream()
                .filter(Expr.Constant.class::isInstance)
                .map(constant -> ((Expr.Constant) constant).value())
                .forEach(value ->
                        values.add(value instanceof OffsetDateTime instant ? instant.toLocalDateTime() : value));
        boolean isLoose =
                column.type().is(Kind.VARCHAR) || (values.size() == 1 && values.get(0) instanceof LocalDateTime);
        PrefilterWriter writer = new PrefilterWriter(dialect);
        List<String> tests = !isLoose
                ? List.of()
                : switch (call.operator()) {
                    case EQUAL -> writer.compare("=", values.get(0));
                    case ORDERED -> writer.compare(columnFirst ? "<" : ">", values.get(0));
                    case IN_LIST -> {
                        if (!columnFirst) {
                            yield List.of();
                        }
                        yield column.type().isTime() ? writer.compare("=", values.get(0)) : writer.isIn(values);
                    }
                    default -> List.of();
                };
        return tests.isEmpty()
                ? condition
                : Expr.junction(
                        Operator.AND,
                        tests.stream()
                                .<Expr>map(test -> new Expr.Call(
                                        Operator.PREFILTER, call.name(), test, Type.BOOLEAN, List.of(column)))
                                .toList());
    }

    /** Each clause must be one that all warehouses have, with one meaning. */
    @Override
    public void require(Rel.Select select) throws Declined {
        List<Expr> joining = select.from() == null ? List.of() : select.from().conditions();
        List<Expr> conditions = Stream.of(select.where(), select.having(), joining)
                .flatMap(List::stream)
                .toList();
        List<Expr> keys = Stream.of(
                        select.groupBy() == null ? List.<Expr>of() : select.groupBy(),
                        select.distinct() ? select.items() : List.<Expr>of(),
                        select.orderBy().stream().map(Rel.Sort::key).toList())
                .flatMap(List::stream)
                .toList();
        refuseUnless(select.from() != null, "a query with no table");
        for (Expr condition : conditions) {
            requireCondition(condition);
        }
        refuseUnless(
                select.items().stream().noneMatch(item -> item.type().is(Kind.BOOLEAN) && isCondition(item)),
                "a condition as a value");
        refuseUnless(
                keys.stream().allMatch(key -> isPlain(key.type())),
                "groups or sorts on anything but exact numbers and dates");
        refuseUnless(
                select.offset() == 0 && (select.orderBy().isEmpty() || (select.limit() >= 0 && !select.distinct())),
                "this sort or offset");
        // With no estimates, only a join on keys is known to be worth sending.
        refuseUnless(
                conditions.stream().filter(WarehouseRenderer::isJoinKey).count()
                        >= requireNonNull(select.from()).inputs().size() - 1,
                "a join without an equality of numbers or dates");
    }

    @Override
    public void require(Rel.SetOperation operation) throws Declined {
        throw new Declined(name() + " would compute this " + operation.operator() + " by its own rules");
    }

    @Override
    public void require(Relation.Join join) throws Declined {
        refuseUnless(
                join.type() == From.JoinType.INNER
                        || (join.type() != From.JoinType.FULL
                                && join.on().stream().anyMatch(WarehouseRenderer::isJoinKey)),
                "this outer join");
    }

    @Override
    public void requireCondition(Expr condition) throws Declined {
        refuseUnless(isCondition(condition), "a boolean value as a condition");
    }

    @Override
    public void requireSubquery() throws Declined {
        refuseUnless(false, "a subquery");
    }

    @Override
    public String sortKey(Rel.Sort sort, String text, boolean ofDistinctRows) {
        return "CASE WHEN " + text + " IS NULL THEN 1 ELSE 0 END" + (sort.nullsFirst() ? " DESC, " : ", ") + text
                + sort.direction();
    }

    @Override
    public List<String> limit(Rel.Select select) {
        return List.of(
                dialect.rowLimit().afterSelect(select.limit()),
                dialect.rowLimit().atEnd(select.limit()));
    }

    private void refuseUnless(boolean known, String what) throws Declined {
        Declined.unless(known, "Braid does not send " + name() + " " + what);
    }

    private static boolean isCondition(Expr expression) {
        return !(expression instanceof Expr.Ref);
    }

    private static boolean isJoinKey(Expr condition) {
        return condition.is(Operator.EQUAL) && condition.inputs().size() == 2;
    }

    private static boolean isPlain(Type type) {
        return type.isExact() || type.is(Kind.DATE);
    }

    /** A warehouse's own types can hold a null that is not NULL. */
    private static boolean hasPlainNulls(Expr value) {
        return value instanceof Expr.Ref ref
                && (isPlain(ref.type())
                        || ref.type().is(Kind.VARCHAR)
                        || ref.type().isTime());
    }

    /** Some sources round, or give NULL, where no decimal type can hold both sides. */
    private static boolean compareExactly(List<Expr> operands) {
        int wholeDigits = 0;
        int scale = 0;
        for (Expr operand : operands) {
            if (!isPlain(operand.type())) {
                return false;
            }
            Type type = operand instanceof Expr.Constant constant && constant.value() instanceof Number number
                    ? typeOf(new BigDecimal(number.toString()))
                    : operand.unwidened().type();
            wholeDigits = Math.max(wholeDigits, type.precision() - type.scale());
            scale = Math.max(scale, type.scale());
        }
        return wholeDigits + scale <= Type.MAX_DIGITS;
    }

    private static Type typeOf(BigDecimal number) {
        return Type.numeric(number.precision(), Math.max(0, number.scale()));
    }
}
