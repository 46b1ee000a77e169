package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What Braid writes into a statement that MySQL or MariaDB finishes. */
public final class MySqlHostSyntax implements HostSyntax {
    private static final Set<String> AFTER_RELATION = Set.of(
            ("cross except fetch for force group having ignore inner intersect into join left limit lock natural "
                            + "on order partition returning right set straight_join union use using where window")
                    .split(" "));
    private static final int LONGEST_LABEL = 255;

    @Override
    public boolean startsAlias(Span text, int index) {
        return text.isName(index) && !text.isAny(index, AFTER_RELATION);
    }

    /** An item is named by its own text, in which only characters of three bytes or fewer can stand. */
    @Override
    public String label(Span item) {
        Name column = Name.column(item);
        String text = column != null ? column.last().value() : item.text().replaceAll("[^\\x{1}-\\x{FFFF}]", "?");
        return text.substring(0, Math.min(text.length(), LONGEST_LABEL));
    }

    @Override
    public Sql asText(Sql value) {
        return Sql.format("CONVERT(%s USING utf8mb4)", value);
    }

    @Override
    public Sql hasTextAmong(Sql value, List<String> texts) {
        return Sql.format(
                "CAST(%s AS BINARY) IN (%s)",
                asText(value),
                Sql.of(texts.stream()
                        .map(text -> "X'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'")
                        .collect(Collectors.joining(", "))));
    }

    /** {@code FIELD} gives 0 for NULL, which sorts first as NULL does. */
    @Override
    public List<String> position(List<String> labels) {
        return List.of(
                "FIELD(CAST(CONVERT(",
                labels.stream()
                        .map(MySqlDialect::string)
                        .collect(Collectors.joining(", ", " USING utf8mb4) AS BINARY), '', ", ")")));
    }

    @Override
    public Optional<List<String>> labelAt(List<String> labels) {
        return Optional.empty();
    }

    @Override
    public String count(String partial) {
        return "CAST(COALESCE(SUM(" + partial + "), 0) AS SIGNED)";
    }

    @Override
    public String sum(String partial, Type type) {
        return "SUM(" + partial + ")";
    }

    @Override
    public boolean looksUpLoosely() {
        return true;
    }
}
