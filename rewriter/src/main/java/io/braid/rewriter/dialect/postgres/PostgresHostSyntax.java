package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Operand;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What Braid writes into a statement that PostgreSQL finishes. */
public final class PostgresHostSyntax implements HostSyntax {
    private static final Set<String> AFTER_RELATION =
            Set.of(("cross except fetch for full group having inner intersect join left limit natural offset on "
                            + "order returning right tablesample union using when where window with")
                    .split(" "));

    private static final Set<String> CONSTANTS = Set.of("null", "true", "false");

    @Override
    public boolean startsAlias(Span text, int index) {
        return text.isName(index) && !text.isAny(index, AFTER_RELATION);
    }

    /** An item is named after the column or function under any casts, or in its {@code ELSE}. */
    @Override
    public @Nullable String label(Span item) {
        Span inner = item.unwrap();
        if (inner.isSequence(0, "cast", "(") && inner.skip(1) == inner.size()) {
            return label(inner.slice(2, inner.size() - 1).split("as").get(0));
        }
        if (inner.find("::") > 0
                && Operand.is(inner)
                && IntStream.iterate(0, i -> i < inner.size(), inner::skip)
                        .noneMatch(i -> inner.text(i).matches("[-+*/%|^&].*"))) {
            return label(inner.slice(0, inner.find("::")));
        }
        if (inner.is(0, "case") && inner.skip(0) == inner.size()) {
            List<Span> parts = inner.slice(1, inner.size() - 1).split("else");
            return parts.size() == 2 ? label(parts.get(1)) : null;
        }
        int first = Name.end(inner, 0);
        boolean isSuffixed = inner.is(first, "[")
                ? inner.skip(first) == inner.size()
                : inner.is(first, "collate") && first + 2 == inner.size();
        if (isSuffixed) {
            return label(inner.slice(0, first));
        }
        int end = inner.isName(0) && !inner.isAny(0, CONSTANTS) && !inner.is(0, "case") && !inner.is(0, "not")
                ? Name.end(inner, 0)
                : 0;
        int afterCall = inner.is(end, "(") ? inner.skip(end) : end;
        boolean isNamed = end > 0
                && (afterCall == inner.size()
                        || (inner.is(afterCall, "filter") && inner.skip(afterCall + 1) == inner.size()));
        Identifier name = isNamed ? Identifier.at(inner, end - 1) : null;
        if (name == null) {
            return null;
        }
        return name.isQuoted() ? name.value() : name.value().toLowerCase(Locale.ROOT);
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

    /** Like the zero date, it comes before all others. */
    @Override
    public String zeroDate() {
        return "-infinity";
    }

    private static String array(List<String> labels) {
        return labels.stream().map(PostgresDialect::string).collect(Collectors.joining(", ", "ARRAY[", "]"));
    }
}
