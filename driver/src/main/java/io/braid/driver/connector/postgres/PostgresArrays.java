package io.braid.driver.connector.postgres;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Sql;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows as parameters, an array for each column. It needs no privilege, and leaves nothing behind. */
final class PostgresArrays implements Stage.Load {
    private final List<Host.ShippedColumn> columns;
    private final Stage.Values parameters;
    private final List<StringBuilder> arrays;
    private final boolean hasArrayNulls;
    private long characters;

    /** Without {@code hasArrayNulls} no array's text can hold a NULL, so the values go as JSON. */
    PostgresArrays(List<Host.ShippedColumn> columns, Stage.Values parameters, boolean hasArrayNulls) {
        this.hasArrayNulls = hasArrayNulls;
        this.columns = columns;
        this.parameters = parameters;
        this.arrays = Stream.generate(StringBuilder::new).limit(columns.size()).toList();
    }

    /** Their subquery, with these texts for the arrays. */
    static Sql relation(List<Host.ShippedColumn> columns, IntFunction<Sql> texts, Sql guard) {
        // There are no arrays of arrays, and not every type's elements are set apart by commas.
        List<Sql> arrays = IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.format(
                        "CAST(%s AS %s[])",
                        texts.apply(i),
                        Sql.of(
                                columns.get(i).type().is(Type.Kind.OPAQUE)
                                        ? "text"
                                        : columns.get(i).declaration())))
                .toList();
        String names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
        return subquery(
                columns,
                i -> cast("c" + i, columns.get(i)),
                Sql.format("unnest(%s) AS shipped(" + names + ")", Sql.join(", ", arrays)),
                guard);
    }

    static Sql subquery(List<Host.ShippedColumn> columns, IntFunction<String> values, Sql from, Sql guard) {
        String items = IntStream.range(0, columns.size())
                .mapToObj(
                        i -> values.apply(i) + " AS \"" + columns.get(i).name().replace("\"", "\"\"") + "\"")
                .collect(Collectors.joining(", "));
        return Sql.format(
                guard.text().isEmpty() ? "(SELECT %s FROM %s%s)" : "(SELECT %s FROM %s WHERE %s)",
                Sql.of(items),
                from,
                guard);
    }

    static String cast(String value, Host.ShippedColumn column) {
        return "CAST(" + value + " AS " + column.declaration() + ")"
                + (column.collation() == null ? "" : " COLLATE " + column.collation());
    }

    static String of(List<String> texts) {
        StringBuilder array = new StringBuilder();
        texts.forEach(text -> append(array, text));
        return closed(array);
    }

    @Override
    public void add(@Nullable String[] row) {
        for (int i = 0; i < row.length; i++) {
            characters -= arrays.get(i).length();
            if (hasArrayNulls) {
                append(arrays.get(i), row[i]);
            } else {
                ShippedTexts.appendJson(arrays.get(i).append(arrays.get(i).isEmpty() ? '[' : ','), row[i]);
            }
            characters += arrays.get(i).length();
        }
    }

    @Override
    public long heldCharacters() {
        return characters;
    }

    @Override
    public Sql finish(Sql guard) {
        return relation(
                columns,
                i -> hasArrayNulls || arrays.get(i).isEmpty()
                        ? parameters.add(closed(arrays.get(i)))
                        : Sql.format(
                                "ARRAY(SELECT json_array_elements_text(CAST(%s AS json)))",
                                parameters.add(arrays.get(i) + "]")),
                guard);
    }

    private static void append(StringBuilder array, @Nullable String value) {
        array.append(array.isEmpty() ? '{' : ',');
        if (value == null) {
            array.append("NULL");
        } else {
            array.append('"')
                    .append(value.replace("\\", "\\\\").replace("\"", "\\\""))
                    .append('"');
        }
    }

    private static String closed(StringBuilder array) {
        String text = array.isEmpty() ? "{}" : array.append('}').toString();
        array.setLength(0);
        array.trimToSize();
        return text;
    }
}
