package io.braid.rewriter.federation;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.plan.explain.PlanPrinter;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Writes the plan of a federated statement, with what was really sent once that has been noted. */
public final class FederationPrinter {
    // A list of keys is cut to this many characters.
    private static final int LONGEST_LIST = 60;
    private static final LexicalRules STANDARD_QUOTES =
            new LexicalRules(false, Set.of(LexicalRules.Feature.ESCAPE_STRINGS));
    private static final Set<String> TRUTH_VALUES = Set.of("true", "false");

    private final Federation plan;
    private final Map<Fragment, Read> reads = new HashMap<>();
    private @Nullable String result;

    private record Read(List<Expr> keyFilters, String measurement) {}

    public FederationPrinter(Federation plan) {
        this.plan = plan;
    }

    /** {@code nanos} counts from the start of the statement. */
    public void noteRead(Fragment fragment, List<Expr> keyFilters, long rows, long nanos) {
        reads.put(fragment, new Read(keyFilters, measured(rows, nanos)));
    }

    public void noteResult(long rows, long nanos) {
        result = measured(rows, nanos);
    }

    public List<String> lines() throws SQLException {
        List<String> lines = steps((sql, rules) -> sql);
        if (!plan.kept().isEmpty()) {
            lines.add("== Kept in " + plan.engine() + " ==");
            lines.addAll(plan.kept());
        }
        return lines.stream().map(PlanPrinter::oneLine).toList();
    }

    /** For a log: any constant may be a parameter's value or a join key, so none is shown. */
    public List<String> linesWithoutValues() throws SQLException {
        return steps(FederationPrinter::masked).stream()
                .map(PlanPrinter::oneLine)
                .toList();
    }

    private List<String> steps(BiFunction<String, LexicalRules, String> show) throws SQLException {
        List<String> lines = new ArrayList<>(List.of(
                "== Physical Plan ==",
                "Federate " + plan.engine().toLowerCase(Locale.ROOT),
                "  Local: " + show.apply(plan.sql(), STANDARD_QUOTES)));
        plan.rangeLinks()
                .forEach(link -> lines.add("  RangeJoin: by binary search in the ranges of "
                        + link.ranges().table()));
        if (result != null) {
            lines.add("  " + result);
        }
        for (Fragment fragment : plan.fragments()) {
            Catalog catalog = fragment.catalog();
            lines.add("+- Scan " + catalog.dialect().name().toLowerCase(Locale.ROOT) + " "
                    + Objects.requireNonNullElse(catalog.name(), "(this connection)") + " as " + fragment.table());
            plan.keysFor(fragment)
                    .forEach(link -> lines.add("     PushedKeys: those of " + link.keysColumn() + ", if they are few"));
            Read read = reads.get(fragment);
            String sql = show.apply(
                    read == null ? fragment.show(List.of()) : fragment.show(read.keyFilters),
                    catalog.dialect().lexicalRules(catalog.dialect().backslashEscapes()));
            lines.add("     Remote: " + (read == null ? sql : shortened(sql)));
            if (read != null) {
                lines.add("     " + read.measurement);
            }
        }
        return lines;
    }

    private static String masked(String sql, LexicalRules rules) {
        Span tokens = Lexer.lex(sql, rules, false).all();
        Splice splice = new Splice();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.is(i, TokenKind.STRING) || tokens.is(i, TokenKind.NUMBER) || tokens.isAny(i, TRUTH_VALUES)) {
                splice.replace(tokens.slice(i, i + 1), Sql.of("?"));
            }
        }
        return splice.render(tokens).text();
    }

    private static String measured(long rows, long nanos) {
        return String.format(Locale.ROOT, "Rows: %d, total: %.1f ms", rows, nanos / 1e6);
    }

    private static String shortened(String sql) {
        Span tokens = Lexer.lex(sql, STANDARD_QUOTES, false).all();
        Splice splice = new Splice();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.isSequence(i, "in", "(") && !tokens.is(i + 2, "select") && tokens.skip(i + 1) > i + 3) {
                Span list = tokens.slice(i + 2, tokens.skip(i + 1) - 1);
                List<Span> values = list.split(",");
                if (values.size() > 2 && list.text().length() > LONGEST_LIST) {
                    splice.replace(list, Sql.of(values.get(0) + ", ... " + values.size() + " values"));
                }
            }
        }
        return splice.render(tokens).text();
    }
}
