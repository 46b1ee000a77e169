package io.braid.rewriter.federation;

import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.pushdown.Bounds;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.OwnKeys;
import io.braid.rewriter.federation.pushdown.Reads;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.plan.explain.PlanPrinter;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Masks;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the plan of a federated statement, with what was really sent once that has been noted. */
public final class FederationPrinter {
    private static final LexicalRules STANDARD_QUOTES =
            new LexicalRules(false, Set.of(LexicalRules.Feature.ESCAPE_STRINGS));

    // By fragment or local plan.
    private final IdentityHashMap<Object, Read> reads = new IdentityHashMap<>();

    private record Read(List<Expr> keyFilters, String measurement) {}

    /** Whether a plan has its constants. Any of them may be a parameter's value or a join key, so a log gets none. */
    public enum Values {
        SHOWN,
        MASKED
    }

    /** {@code step} is a fragment or a local plan, and {@code nanos} counts from the start of the statement. */
    public void noteRows(Object step, List<Expr> keyFilters, long rows, long nanos) {
        reads.put(
                step, new Read(keyFilters, String.format(Locale.ROOT, "Rows: %d, total: %.1f ms", rows, nanos / 1e6)));
    }

    public List<String> lines(LocalPlan plan, Values values) throws SQLException {
        return finished(
                steps(plan, values),
                "Kept in " + plan.engine(),
                values == Values.SHOWN ? plan.reads().kept() : List.of());
    }

    /** {@code whyNotLocal} is null if the local engine was not considered. */
    public List<String> lines(Shipment plan, Dialect own, @Nullable String whyNotLocal, Values values)
            throws SQLException {
        List<ShippedTable> tables = plan.tables();
        Function<ShippedTable, String> name = table -> "shipped_" + (tables.indexOf(table) + 1);
        List<String> lines = new ArrayList<>(List.of(
                "Ship " + own.name().toLowerCase(Locale.ROOT) + " (this connection)",
                "  Remote: "
                        + show(
                                plan.statement(table -> Sql.of(name.apply(table)))
                                        .text(),
                                own,
                                values)));
        if (plan.isCutShort()) {
            lines.add("  Preview: from the first rows of a table, and from more if they give too few");
        }
        for (ShippedTable table : tables) {
            if (table.reader() instanceof ShippedTable.Locally local) {
                List<String> steps = steps(local.plan(), values);
                lines.add("+- " + steps.get(0) + " as " + name.apply(table));
                steps.stream().skip(1).forEach(step -> lines.add("   " + step));
            } else if (table.reader() instanceof ShippedTable.AtCatalog source) {
                lines.addAll(scan(source.fragment(), name.apply(table), plan.reads(), values, keys -> {
                    ShippedTable holder = plan.table(keys.fragment());
                    return name.apply(holder) + "."
                            + holder.columns().get(keys.index()).name();
                }));
            } else {
                lines.add("+- NoRows as " + name.apply(table));
            }
        }
        return finished(
                lines,
                "Kept at the server",
                values == Values.MASKED
                        ? List.of()
                        : Stream.concat(Stream.ofNullable(whyNotLocal), plan.reads().kept().stream())
                                .distinct()
                                .toList());
    }

    private List<String> steps(LocalPlan plan, Values values) throws SQLException {
        List<String> lines = new ArrayList<>(List.of(
                "Federate " + plan.engine().toLowerCase(Locale.ROOT),
                "  Local: " + (values == Values.SHOWN ? plan.sql() : masked(plan.sql(), STANDARD_QUOTES))));
        plan.rangeLinks()
                .forEach(link -> lines.add("  RangeJoin: by binary search in the ranges of "
                        + link.ranges().name()));
        Optional.ofNullable(reads.get(plan)).ifPresent(read -> lines.add("  " + read.measurement));
        for (Fragment fragment : plan.reads().fragments()) {
            lines.addAll(scan(
                    fragment,
                    fragment.name(),
                    plan.reads(),
                    values,
                    keys -> keys.fragment().name() + ".c" + keys.index()));
        }
        return lines;
    }

    private List<String> scan(
            Fragment fragment,
            String name,
            Reads plan,
            Values values,
            Function<KeyLink.FragmentKeys, String> columnName)
            throws SQLException {
        Catalog catalog = fragment.catalog();
        List<String> lines =
                new ArrayList<>(List.of("+- Scan " + catalog.dialect().name().toLowerCase(Locale.ROOT) + " "
                        + Objects.requireNonNullElse(catalog.name(), "(this connection)") + " as " + name));
        catalog.asCopy().ifPresent(copy -> lines.add("     Cache: " + copy));
        for (KeyLink link : plan.linksTo(fragment)) {
            String keys = link.source() instanceof OwnKeys own
                    ? own.description()
                    : columnName.apply((KeyLink.FragmentKeys) link.source());
            lines.add(
                    link.keys() instanceof Bounds
                            ? "     PushedBounds: " + (values == Values.SHOWN ? keys : "?")
                            : "     PushedKeys: those of " + keys + ", if they are few");
        }
        Read read = reads.get(fragment);
        String shown = show(
                fragment.remote(read == null ? List.of() : read.keyFilters, true)
                        .sql(),
                catalog.dialect(),
                values);
        lines.add("     Remote: "
                + (read == null
                        ? shown
                        : Masks.lists(Lexer.lex(shown, STANDARD_QUOTES, false).all())));
        if (read != null) {
            lines.add("     " + read.measurement);
        }
        return lines;
    }

    private static List<String> finished(List<String> steps, String heading, List<String> reasons) {
        return Stream.of(
                        List.of("== Physical Plan =="),
                        steps,
                        reasons.isEmpty() ? reasons : List.of("== " + heading + " =="),
                        reasons)
                .flatMap(List::stream)
                .map(PlanPrinter::oneLine)
                .toList();
    }

    private static String show(String sql, Dialect dialect, Values values) {
        return values == Values.SHOWN ? sql : masked(sql, dialect.lexicalRules(dialect.backslashEscapes()));
    }

    private static String masked(String sql, LexicalRules rules) {
        return Masks.constants(Lexer.lex(sql, rules, false).all());
    }
}
