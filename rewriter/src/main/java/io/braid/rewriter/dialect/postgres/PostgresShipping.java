package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.federation.model.ShippingSyntax;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Each column is an array under {@code unnest}. It travels as an array of texts, which any type can be read from. */
final class PostgresShipping implements ShippingSyntax {
    private static final Set<String> AFTER_RELATION = Set.of(
            "cross except fetch for full group having inner intersect join left limit natural offset on order right tablesample union using where window"
                    .split(" "));

    private final Dialect dialect;

    PostgresShipping(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public @Nullable String typeName(Type type) {
        return switch (type.kind()) {
            case CHAR -> type.precision() > 0 ? "char(" + type.precision() + ")" : "bpchar";
            case ENUM -> "text";
            case OPAQUE ->
                type.name().equalsIgnoreCase("json") ? "jsonb" : type.name().matches("inet[46]") ? "inet" : null;
            default -> Type.of(type.kind()).name();
        };
    }

    @Override
    public Sql relation(List<Column> columns, int firstParameter) {
        StringJoiner items = new StringJoiner(", ", "(SELECT ", " FROM ");
        StringJoiner arrays = new StringJoiner(", ", "unnest(", ") AS shipped");
        StringJoiner names = new StringJoiner(", ", "(", "))");
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            String collation = column.collation() == null ? "" : " COLLATE " + dialect.quote(column.collation());
            items.add("CAST(c" + i + " AS " + column.type() + ")" + collation + " AS " + dialect.quote(column.name()));
            // There are no arrays of arrays, so those values are read one by one.
            arrays.add(
                    column.type().endsWith("]")
                            ? "CAST(? AS text[])"
                            : "CAST(CAST(? AS text[]) AS " + column.type() + "[])");
            names.add("c" + i);
        }
        return new Sql(
                items.toString() + arrays + names,
                IntStream.range(firstParameter, firstParameter + columns.size())
                        .boxed()
                        .toList());
    }

    @Override
    public boolean startsAlias(Span text, int index) {
        return text.isName(index) && !text.isAny(index, AFTER_RELATION);
    }

    @Override
    public void append(StringBuilder parameter, @Nullable String value) {
        parameter.append(parameter.isEmpty() ? '{' : ',');
        if (value == null) {
            parameter.append("NULL");
        } else {
            parameter
                    .append('"')
                    .append(value.replace("\\", "\\\\").replace("\"", "\\\""))
                    .append('"');
        }
    }

    @Override
    public String finish(StringBuilder parameter) {
        return parameter.isEmpty() ? "{}" : parameter.append('}').toString();
    }
}
