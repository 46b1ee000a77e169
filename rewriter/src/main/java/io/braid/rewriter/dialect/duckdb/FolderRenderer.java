package io.braid.rewriter.dialect.duckdb;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.sql.Declined;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file, or one copy of a view, is asked for its rows filtered, grouped and sorted. Joins and all else are computed where it meets the other tables. */
public final class FolderRenderer implements Renderer {
    private static final Set<Operator> OPERATORS = EnumSet.of(
            Operator.AND,
            Operator.OR,
            Operator.NOT,
            Operator.IS_NULL,
            Operator.IS_TRUTH,
            Operator.EQUAL,
            Operator.NOT_EQUAL,
            Operator.ORDERED,
            Operator.IN_LIST,
            Operator.LIKE,
            Operator.CASE_BLIND,
            Operator.IS_DISTINCT,
            Operator.CASE,
            Operator.COALESCE,
            Operator.QUARTER_HOUR,
            Operator.WIDEN);
    private static final double FILTERED = 0.1;
    private static final String ONLY = "a file is asked only for columns, filters, groups and its first rows";

    private final DuckDbRenderer engine = new DuckDbRenderer();

    @Override
    public String name() {
        return "a file";
    }

    /** The driver's own text of a time has been through the JVM's zone and calendar. */
    @Override
    public TypeMapping mapping(Type type) {
        boolean asText = type.isTime() || type.is(Type.Kind.TIME) || type.is(Type.Kind.OPAQUE);
        return new TypeMapping(
                engine.mapping(type).name(),
                asText ? "CAST({0} AS VARCHAR)" : TypeMapping.AS_IT_IS,
                TypeMapping.AS_IT_IS);
    }

    @Override
    public @Nullable String template(Expr.Call call) {
        boolean isExact = call.arguments().stream()
                .map(Expr::type)
                .noneMatch(type -> type.isFloat() || type.is(Type.Kind.OPAQUE) || type.is(Type.Kind.CHAR));
        // Its session is in UTC, and has none of the local engine's functions.
        boolean isKnown = switch (call.operator()) {
            case AGGREGATE ->
                call.name().matches("count|sum|min|max")
                        && call.arguments().stream().allMatch(FolderRenderer::isPlain);
            case ARITHMETIC -> call.name().matches("[-+*]") && !call.type().floats();
            case DATE_TRUNC -> call.typeOf(0).is(Type.Kind.TIMESTAMP);
            case CONVERT ->
                call.typeOf(0).is(Type.Kind.TIMESTAMP) && call.type().is(Type.Kind.DATE);
            default -> OPERATORS.contains(call.operator());
        };
        return isKnown && isExact ? engine.template(call) : null;
    }

    @Override
    public String constant(Expr.Constant constant) {
        return engine.constant(constant);
    }

    @Override
    public double unknownSelectivity() {
        return FILTERED;
    }

    @Override
    public void require(Rel.Select select) throws Declined {
        Declined.unless(
                select.from() instanceof Input
                        && Stream.of(
                                        Objects.requireNonNullElse(select.groupBy(), List.<Expr>of()),
                                        select.distinct() ? select.items() : List.<Expr>of(),
                                        select.orderBy().stream()
                                                .map(Rel.Sort::key)
                                                .toList())
                                .flatMap(List::stream)
                                .allMatch(FolderRenderer::isPlain),
                ONLY);
    }

    @Override
    public void require(Rel.SetOperation operation) throws Declined {
        requireSubquery();
    }

    @Override
    public void requireSubquery() throws Declined {
        throw new Declined(ONLY);
    }

    /** A column with no values may yet be taken for another type than the one that a result would be computed in. */
    private static boolean isPlain(Expr value) {
        return !value.type().isFloat()
                && !value.type().is(Type.Kind.OPAQUE)
                && value.parts()
                        .noneMatch(part -> part instanceof Expr.Ref ref
                                && ref.column() != null
                                && ref.column().quirk() == Catalog.Quirk.NO_VALUES);
    }
}
