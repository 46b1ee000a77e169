package io.braid.rewriter.rule;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each table its hints, from SQL and from properties, and keeps track of those that no rule follows. */
public final class TableHints {
    private final Query query;
    private final Settings settings;
    private final boolean any;
    private @Nullable Map<From.Table, Hints> byTable;
    private final Set<From.Table> split = new HashSet<>();
    private boolean fetchSizeUsed;
    private boolean wholeResultSplit;
    private boolean misplaced;
    private boolean rangeJoined;
    private @Nullable String obstacle;

    TableHints(Query query, Settings settings) {
        this.query = query;
        this.settings = settings;
        this.any = !query.hints().isEmpty()
                || (!settings.tableHints().isEmpty()
                        && TableNames.in(query.statement()).stream()
                                .anyMatch(name -> !settings.hintsFor(name).isEmpty()));
    }

    public Map<From.Table, Hints> all() throws SQLException, Declined {
        if (byTable == null) {
            byTable = any ? place(query.tree()) : Map.of();
        }
        return byTable;
    }

    public Hints of(From relation) throws SQLException, Declined {
        return relation instanceof From.Table table ? all().getOrDefault(table, Hints.NONE) : Hints.NONE;
    }

    /** The first hints that ask for partitions, even in a statement that does not parse. */
    public Optional<Hints> anyForPartitions() {
        if (!any) {
            return Optional.empty();
        }
        try {
            return all().values().stream().filter(Hints::asksForPartitions).findFirst();
        } catch (SQLException | Declined notParsed) {
            return Stream.concat(
                            query.hints().stream().map(Query.PlacedHints::hints),
                            TableNames.in(query.statement()).stream().map(settings::hintsFor))
                    .filter(Hints::asksForPartitions)
                    .findFirst();
        }
    }

    /** The smallest fetch size that a table of this span is given, if any is. */
    public OptionalInt fetchSize(Span span) {
        Stream<Hints> inSql =
                query.hints().stream().filter(placed -> placed.standsIn(span)).map(Query.PlacedHints::hints);
        OptionalInt size = smallestFetchSize(inSql);
        return size.isPresent() || !any
                ? size
                : smallestFetchSize(TableNames.in(query.statement()).stream()
                        .filter(name -> span.contains(name.span()))
                        .map(settings::hintsFor));
    }

    /** The fetch size for a scan of this span that is going to run. */
    public int useFetchSize(Span span) {
        fetchSizeUsed = query.dialect().whyFetchSizeIsIgnored() == null;
        int size = fetchSize(span).orElse(settings.fetchSize());
        if (!fetchSizeUsed) {
            return 0;
        }
        return size > 0 ? size : query.dialect().defaultFetchSize();
    }

    /** Notes that the result itself is split, which follows every table's partition hints. */
    public void noteWholeResultSplit() {
        wholeResultSplit = true;
    }

    public void noteSplit(From.Table table) {
        split.add(table);
    }

    public void noteRangeJoin() {
        rangeJoined = true;
    }

    /** Keeps the first reason, which is that of the rule best placed to follow a hint. */
    public void noteObstacle(String reason) {
        obstacle = obstacle == null ? reason : obstacle;
    }

    /** Overrides any other reason. */
    public void noteSplitObstacle(String reason) {
        obstacle = reason;
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(tableWarnings());
        if (query.ordersRangeJoin() && !rangeJoined) {
            warnings.add(
                    warning("The RANGE_JOIN hint is", obstacle != null ? obstacle : "the statement has no range join"));
        }
        return warnings;
    }

    private List<String> tableWarnings() {
        if (!any || (wholeResultSplit && byTable == null)) {
            return List.of();
        }
        String ignored = query.dialect().whyFetchSizeIsIgnored();
        String why = obstacle != null
                ? obstacle
                : "only a plain scan of one table, or the point side of a range join, can be read in parts";
        List<String> warnings = new ArrayList<>();
        if (byTable == null) {
            boolean partitions = query.hints().isEmpty()
                    || query.hints().stream().anyMatch(placed -> placed.hints().asksForPartitions());
            return partitions || !fetchSizeUsed ? List.of(warning("The hints are", why)) : List.of();
        }
        byTable.forEach((table, hints) -> {
            if (hints.asksForPartitions() && !split.contains(table) && !wholeResultSplit) {
                warnings.add(warning("The partition hints on " + table.name() + " are", why));
            } else if (hints.count(Hint.FETCH_SIZE).isPresent() && !fetchSizeUsed) {
                String subject = "The fetchSize hint on " + table.name() + " is";
                warnings.add(
                        ignored == null ? warning(subject, why) : subject + " not followed, because " + ignored + ".");
            }
        });
        if (misplaced) {
            warnings.add(
                    "A hint is not followed, because it does not stand after a table. Put it after the table's name or alias.");
        }
        return warnings;
    }

    /** The warning for a hint that a reason stands in the way of. */
    public static String warning(String subject, String why) {
        return subject + " not followed, because " + why
                + ". The query runs whole on your own connection; remove the cause, or the hint.";
    }

    private Map<From.Table, Hints> place(Tree tree) throws SQLException {
        Map<From.Table, Hints> hints = new LinkedHashMap<>();
        for (From.Table table : tree.tables()) {
            Hints merged = query.hintsOf(table).over(settings.hintsFor(table.name()));
            if (!merged.isEmpty()) {
                hints.put(table, merged);
            }
        }
        misplaced = query.hints().stream()
                .anyMatch(placed -> tree.tables().stream().noneMatch(table -> placed.standsIn(table.span())));
        return hints;
    }

    private static OptionalInt smallestFetchSize(Stream<Hints> hints) {
        return hints.flatMapToInt(each -> each.count(Hint.FETCH_SIZE).stream()).min();
    }
}
