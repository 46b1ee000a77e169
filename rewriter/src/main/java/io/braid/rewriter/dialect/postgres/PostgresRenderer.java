package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Templates;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.TableForm;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement across databases has PostgreSQL's meaning, but for what depends on a source's locale or time zone. */
record PostgresRenderer(Catalog catalog) implements Renderer {
    @Override
    public String name() {
        return "PostgreSQL";
    }

    @Override
    public TypeMapping mapping(Type type) {
        String name = type.is(Kind.ENUM) || type.is(Kind.OPAQUE)
                ? "text"
                : Type.of(type.kind()).name();
        return new TypeMapping(name, "{0}", type.isCollated() ? "({0}) COLLATE \"C\"" : "{0}");
    }

    @Override
    public @Nullable String template(Expr.Call call) throws SQLException, Declined {
        String standard = Templates.standard(call);
        String name = call.name();
        Type from = call.arguments().isEmpty() ? call.type() : call.typeOf(0);
        String cast = "({0})::" + mapping(call.type()).name();
        return switch (call.operator()) {
            case ORDERED -> "(" + mapping(from).comparable() + " " + name + " {1})";
            case QUANTIFIED, EXTREME -> from.isCollated() ? null : standard;
            case ILIKE -> "(" + folded("lower") + " LIKE {1}" + call.detail() + ")";
            case ARITHMETIC, QUOTIENT, ROUNDED_PRODUCT -> "(" + cast + " " + name + " {1})";
            case ADD_DAYS -> "({0} " + name + " ({1})::int)";
            case ADD_INTERVAL -> from.is(Kind.TIMESTAMPTZ) ? null : standard;
            case WIDEN -> from.is(Kind.CHAR) && !call.type().is(Kind.CHAR) ? "({0})::text" : standard;
            case UNPAD, TO_FLOAT -> cast;
            case TO_TEXT -> from.isTime() ? null : cast;
            case TO_NUMERIC -> cast + call.detail();
            case CONVERT -> from.is(Kind.TIMESTAMPTZ) || from.isText() ? null : cast;
            case FUNCTION ->
                switch (name) {
                    case "lower", "upper" -> folded(name);
                    case "left", "right" -> name + "({0}, ({1})::int)";
                    default -> standard;
                };
            case CASE_BLIND ->
                "({0} COLLATE \"C\" !~ '^[ -~]*$' OR " + Templates.caseBlind(call, "({0})::text COLLATE \"C\"") + ")";
            case EXTRACT ->
                from.is(Kind.TIMESTAMPTZ)
                                || (call.type().scale() > 0 && !((PostgresDialect) catalog.dialect()).extractsExactly())
                        ? null
                        : "extract(" + call.detail() + " FROM {0})::numeric";
            case QUARTER_HOUR ->
                "CASE WHEN isfinite({0}) AND {0} >= TIMESTAMPTZ '2012-01-01 00:00:00+00' THEN to_timestamp(floor(date_part('epoch', {0}) / 900) * 900) ELSE {0} END";
            case DATE_TRUNC -> from.is(Kind.TIMESTAMP) ? "date_trunc('" + call.detail() + "', " + cast + ")" : null;
            case ROUND -> {
                String places = name.matches("round|trunc") ? ", " + call.detail() : "";
                yield call.detail().isEmpty() ? name + "({0})" : name + "(" + cast + places + ")";
            }
            case AGGREGATE -> {
                if (name.equals("string_agg")) {
                    yield null;
                }
                yield name.matches("min|max")
                        ? name + "(" + call.detail() + mapping(from).comparable() + ")"
                        : standard;
            }
            default -> standard;
        };
    }

    @Override
    public @Nullable String table(Input.Table table, String alias) {
        TableForm form = table.form();
        TableForm.Sample sample = form.sample();
        String text = (form.isOnly() ? "ONLY " : "") + table.name() + " " + alias;
        if (sample != null) {
            text += " TABLESAMPLE " + sample.method() + " (" + sample.percent() + ")";
            text += sample.seed() == null ? "" : " REPEATABLE (" + sample.seed() + ")";
        }
        return form.choice().isEmpty() ? text : null;
    }

    @Override
    public String constant(Expr.Constant constant) throws Declined {
        Object value = constant.value();
        Optional<String> plain = Templates.plainConstant(constant);
        if (plain.isPresent() || value == null) {
            return plain.orElse(nullOf(constant.type()));
        }
        String prefix = constant.type().is(Kind.BINARY) ? "\\x" : "";
        String text =
                value instanceof String || value instanceof Double ? prefix + value : Times.text(value, "", " BC");
        Declined.unless(text.indexOf('\0') < 0, "PostgreSQL cannot hold a zero character");
        return PostgresDialect.string(text) + "::" + mapping(constant.type()).name();
    }

    @Override
    public String nullOf(Type type) {
        return "NULL::" + mapping(type).name();
    }

    @Override
    public String sortKey(Rel.Sort sort, String text, boolean ofDistinctRows) throws Declined {
        Declined.unless(!ofDistinctRows || !sort.key().type().isCollated(), "it sorts distinct texts");
        return Renderer.super.sortKey(sort, text, ofDistinctRows);
    }

    private String folded(String function) throws SQLException, Declined {
        Declined.unless(catalog.hasUnicodeCase(), "PostgreSQL may change letter case differently");
        return function + "({0} COLLATE \"default\")";
    }
}
