package io.braid.rewriter.rule;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.parser.Parser;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.WithClauses;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One round of planning: its inputs, the metadata learnt so far, and what the user is to be told. */
public final class Context {
    private final Query query;
    private final Settings settings;
    private final Request request;
    private final SourceMetadata metadata;
    private final Tables tables;
    private final Round round;

    /** What holds for the statement as typed and for each text that a rule makes of it. */
    private static final class Round {
        final Query typed;
        final TableHints hints;
        final KnownNames names;
        final Map<Sql, Optional<Estimate>> estimates = new HashMap<>();
        final Map<Sql, List<DescribedColumn>> descriptions = new HashMap<>();
        final Map<Sql, List<@Nullable String>> rows = new HashMap<>();
        final Set<String> declined = new LinkedHashSet<>();
        final List<String> costs = new ArrayList<>();
        final List<String> slowJoins = new ArrayList<>();

        @Nullable
        Declined lastObstacle;

        final Repeats repeats = new Repeats();

        @Nullable
        Double secondsAsTyped;

        Round(Query typed, Settings settings, KnownNames names) {
            this.typed = typed;
            this.hints = new TableHints(typed, settings);
            this.names = names;
        }
    }

    public Context(Query query, Settings settings, Request request, SourceMetadata metadata, KnownNames names) {
        this(query, settings, request, metadata, new Tables(query, metadata), new Round(query, settings, names));
    }

    private Context(
            Query query, Settings settings, Request request, SourceMetadata metadata, Tables tables, Round round) {
        this.query = query;
        this.settings = settings;
        this.request = request;
        this.metadata = metadata;
        this.tables = tables;
        this.round = round;
    }

    /** The same round, for another text that is to run in the statement's place. */
    public Context over(Query other) {
        return new Context(other, settings, request, metadata, tables, round);
    }

    /** A round of its own for the same statement, whose questions go to a reader. */
    public Context askedOf(SourceMetadata reader) {
        return new Context(query, settings, request, reader, round.names);
    }

    /** The user's own statement. */
    public Query typed() {
        return round.typed;
    }

    public Query query() {
        return query;
    }

    public Dialect dialect() {
        return query.dialect();
    }

    public Settings settings() {
        return settings;
    }

    public Request request() {
        return request;
    }

    public SourceMetadata metadata() {
        return metadata;
    }

    public TableHints hints() {
        return round.hints;
    }

    public Tables tables() {
        return tables;
    }

    public Estimate estimate(Sql sql) throws SQLException, Declined {
        return estimateIfGiven(sql).orElseThrow(SourceMetadata::noEstimate);
    }

    public Optional<Estimate> estimateIfGiven(Sql sql) throws SQLException, Declined {
        if (!round.estimates.containsKey(sql)) {
            round.estimates.put(sql, metadata.estimate(sql));
        }
        return requireNonNull(round.estimates.get(sql));
    }

    /** The source's estimate for the user's own statement. */
    public Estimate estimateAsTyped() throws SQLException, Declined {
        return estimate(typed().splice().render(typed().planned()));
    }

    /** That estimate, if it has been asked for. */
    public Optional<Estimate> knownEstimateAsTyped() {
        return round.estimates.getOrDefault(typed().splice().render(typed().planned()), Optional.empty());
    }

    /** The one row of a query. */
    public List<@Nullable String> row(Sql sql) throws SQLException, Declined {
        if (!round.rows.containsKey(sql)) {
            round.rows.put(sql, metadata.rows(sql).get(0));
        }
        return requireNonNull(round.rows.get(sql));
    }

    /** The statement's tables, but for those lately found to be of no interest. A plan that is shown, or that the user has ordered, looks afresh. */
    public List<Name> namesThatMayHoldJoins() {
        boolean looksAfresh = query.explain() != Query.Explain.NO || typed().ordersRangeJoin();
        Span text = query.statement();
        if (text.tokens().opaqueReason() != null || Parser.isPastLimit(text)) {
            return List.of();
        }
        // Most queries are never parsed. The tokens do not show a write's target, or what follows USING.
        Stream<Name> names = query.isRead()
                ? TableNames.in(text).stream()
                        .filter(name -> name.qualifier() != null
                                || WithClauses.definition(name.last(), name.span(), dialect()) == null)
                : query.treeOrEmpty().tables().stream().map(From.Table::name);
        return names.filter(name -> looksAfresh || !round.names.holdsNoJoin(name))
                .toList();
    }

    public KnownNames names() {
        return round.names;
    }

    public void noteSlowJoin(List<String> lines) {
        round.slowJoins.addAll(lines);
    }

    /** The latest reason for which anything was declined. */
    public @Nullable Declined lastObstacle() {
        return round.lastObstacle;
    }

    /** The columns of {@code SELECT list FROM from}. */
    public List<DescribedColumn> describe(Sql list, Sql from) throws SQLException, Declined {
        return describe(Sql.format("SELECT %s FROM %s WHERE 1 = 0", list, from));
    }

    /** The columns of a query that returns no rows. */
    public List<DescribedColumn> describe(Sql sql) throws SQLException, Declined {
        List<DescribedColumn> columns = round.descriptions.get(sql);
        if (columns == null) {
            columns = metadata.describe(sql);
            round.descriptions.put(sql, columns);
        }
        return columns;
    }

    public List<DescribedColumn> columnsOf(From from) throws SQLException, Declined {
        return describe(Sql.of("*"), query.splice().render(from.span()));
    }

    /** Declines if only the program's own statement can run it. */
    public void requireOtherStatement() throws Declined {
        refuse(request.whyVendorStatement());
    }

    /** Declines unless the result may be Braid's own. */
    public void requireOwnResult() throws Declined {
        requireOtherStatement();
        Declined.unless(!request.scrollable(), "the result is to be scrollable");
    }

    /** As {@link #requireOwnResult}, for a result that may be closed before the source has finished. */
    public void requireStreamable() throws SQLException, Declined {
        requireOwnResult();
        // Braid's own reads of a catalog must stay within bounds.
        if (!request.streamsAll()) {
            settings.require(Feature.STREAMING);
        }
        tables.requireHarmlessText();
    }

    /** Declines unless another text may be run in the statement's place. */
    public void requireRewritable() throws SQLException, Declined {
        requireOtherStatement();
        refuse(request.setbacks().whyNotRewritten());
        metadata.requireStreaming();
    }

    /** Declines if the ranges have been found not to fit in memory. */
    public void requireMemory() throws Declined {
        refuse(request.setbacks().whyNotInMemory());
    }

    public Repeats repeats() {
        return round.repeats;
    }

    public void noteSecondsAsTyped(double seconds) {
        round.secondsAsTyped = seconds;
    }

    public void noteCosts(String estimates) {
        round.costs.add(estimates);
    }

    public void decline(String rule, Declined why) {
        round.declined.add(rule + ": " + why.reason());
        round.hints.noteObstacle(why.reason());
        round.lastObstacle = why;
    }

    public Decision decide(Plan plan, @Nullable Caps capsOfRepeats) {
        return new Decision(
                plan,
                List.copyOf(round.costs),
                List.copyOf(round.declined),
                List.copyOf(round.slowJoins),
                round.hints.warnings(),
                capsOfRepeats,
                round.secondsAsTyped);
    }

    private static void refuse(@Nullable String reason) throws Declined {
        if (reason != null) {
            throw new Declined(reason);
        }
    }
}
