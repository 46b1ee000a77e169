package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What Braid writes into a statement that PostgreSQL finishes. */
public final class PostgresHostSyntax implements HostSyntax {
    private static final String RANKED = """
            (SELECT braid_value, sum(braid_weight) OVER (ORDER BY braid_value) AS braid_rank, \
            CAST(sum(braid_weight) OVER () AS float8) AS braid_count, CAST(%3$s AS float8) AS braid_fraction \
            FROM unnest(array_agg(%1$s), array_agg(%2$s)) braid_weighted(braid_value, braid_weight) \
            WHERE braid_value IS NOT NULL) braid_ranked""";
    private static final String DISCRETE =
            "(SELECT min(braid_value) FROM %s WHERE braid_rank >= ceil(braid_fraction * braid_count))";
    private static final String CONTINUOUS = """
            (SELECT CASE WHEN braid_low = braid_high THEN CAST(braid_low AS float8) ELSE (\
            SELECT percentile_cont(braid_fraction) WITHIN GROUP (ORDER BY CASE WHEN braid_place > braid_at THEN braid_high ELSE braid_low END) \
            FROM generate_series(0, CAST(braid_count AS bigint) - 1) braid_place) END \
            FROM (SELECT braid_fraction, braid_count, braid_at, min(braid_value) FILTER (WHERE braid_rank > floor(braid_at)) AS braid_low, \
            min(braid_value) FILTER (WHERE braid_rank > ceil(braid_at)) AS braid_high \
            FROM (SELECT *, braid_fraction * (braid_count - 1) AS braid_at FROM %s) braid_placed GROUP BY 1, 2, 3) braid_around)""";

    /** An item is named after the column or function under any casts, or in its {@code ELSE}. */
    @Override
    public @Nullable String label(SelectItem item) {
        return label(item.value());
    }

    private static @Nullable String label(@Nullable Term term) {
        if (term instanceof Term.Cast cast) {
            return label(cast.operand());
        }
        if (term instanceof Term.Case choice) {
            return label(choice.otherwise());
        }
        if (term instanceof Term.Operation operation && (operation.is("[]") || operation.is("collate"))) {
            return label(operation.operands().get(0));
        }
        Name name = term instanceof Term.Column column ? column.name() : null;
        if (term instanceof Term.Call call
                && call.window() == null
                && !call.function().equals("trim")) {
            name = call.name();
        }
        if (name == null) {
            return null;
        }
        return name.last().isQuoted()
                ? name.last().value()
                : name.last().value().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean allowsNoColumns() {
        return true;
    }

    @Override
    public Set<String> systemColumns() {
        return Set.of("ctid", "tableoid", "xmin", "xmax", "cmin", "cmax");
    }

    @Override
    public Sql asText(Sql value) {
        return Sql.format("CAST(%s AS text)", value);
    }

    @Override
    public Sql hasTextAmong(Sql value, List<String> texts) {
        return Sql.format("%s COLLATE \"C\" = ANY (%s)", asText(value), Sql.of(array(texts)));
    }

    @Override
    public List<String> position(String value, List<String> labels, boolean areMembers) {
        return List.of("array_position(" + array(labels) + ", CAST(", " AS text))");
    }

    @Override
    public Optional<List<String>> labelAt(List<String> labels) {
        return Optional.of(List.of("(" + array(labels) + ")[", "]"));
    }

    @Override
    public String count(String partial) {
        return "CAST(coalesce(sum(" + partial + "), 0) AS bigint)";
    }

    @Override
    public String sum(String partial, Type type) {
        return type.isInteger() ? "CAST(sum(" + partial + ") AS bigint)" : "sum(" + partial + ")";
    }

    /** Where the two values around the place differ, the server's own function must see as many rows: its last digit follows from their count, and from its processor. */
    @Override
    public Optional<BinaryOperator<String>> percentile(String function, String fraction) {
        return Optional.of((value, weight) -> (function.equals("percentile_cont") ? CONTINUOUS : DISCRETE)
                .formatted(RANKED.formatted(value, weight, fraction)));
    }

    @Override
    public Optional<UnaryOperator<String>> repeating() {
        return Optional.of(count -> " CROSS JOIN generate_series(1, " + count + ") braid_repeat");
    }

    /** Like the zero date, it comes before all others. */
    @Override
    public String zeroDate() {
        return "-infinity";
    }

    private static String array(List<String> labels) {
        return labels.stream().map(PostgresDialect::string).collect(Collectors.joining(", ", "ARRAY[", "]"));
    }
}
