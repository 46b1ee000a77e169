package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Output;
import io.braid.driver.engine.PlanText;
import io.braid.driver.engine.Session;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query all of whose tables are in one catalog, which runs the same product as the connection's own source. */
record WholeStatement(FederatedStatement statement, CatalogSession source, Sql text) {
    static @Nullable WholeStatement of(FederatedStatement statement, CatalogSessions sources) throws SQLException {
        Query query = statement.query();
        String name = statement.named().iterator().next();
        Sql text = statement.named().size() == 1 && statement.catalogs().contains(name) && query.isRead()
                ? CatalogNames.within(name, query)
                : null;
        return text != null
                        && sources.get(name).impliedSchema() == null
                        && sources.get(name)
                                .dialect()
                                .language()
                                .equals(query.dialect().language())
                ? new WholeStatement(statement, sources.get(name), text)
                : null;
    }

    /** Whether the catalog would give the own server's answer: it has the same settings, and nothing in the text is the session's or the user's own. */
    boolean meansTheSame(Stage own) throws SQLException {
        Traits traits = statement.query().traits(statement.query().statement());
        // Its result would be that of the catalog's driver.
        boolean hasSameDriver = source.session()
                .connection()
                .getClass()
                .equals(statement.session().connection().getClass());
        if (!hasSameDriver || traits.unrepeatable() != null) {
            return false;
        }
        try {
            source.requireSameReading(statement.query().statement(), Set.of());
            requireMovable(own);
        } catch (Declined mayDiffer) {
            return false;
        }
        return traits.unknownFunctions().isEmpty()
                || own.calls(traits.unknownFunctions()).areBuiltIn();
    }

    /** Declines if it asks for something that only the connection's own session has. Any clock will do, and any source of random numbers. */
    void requireMovable(Stage own) throws SQLException, Declined {
        Query query = statement.query();
        Traits traits = query.traits(query.statement());
        traits.requireNoSideEffect();
        Declined.unless(traits.ofSession() == null, traits.ofSession() + " belongs to the connection's own session");
        own.requireUsualResults();
        own.requirePortableCalls(query);
    }

    ResultSetMetaData describe() throws SQLException {
        Session catalog = source.session();
        Planner.Candidate candidate = catalog.read(text.text(), true);
        try (PreparedStatement prepared =
                catalog.connection().prepareStatement(candidate.query().text())) {
            return ResultColumns.copyOf(requireNonNull(catalog.describe(candidate, prepared)));
        }
    }

    Output start(RunResources resources) throws SQLException {
        Planner.Candidate candidate = source.session()
                .read(
                        statement.explainPrefix()
                                + statement.query().comments().addTo(text).text(),
                        statement.bindings().isPrepared());
        Traits traits = statement.query().traits(statement.query().statement());
        // Connector/J ends a limit on rows by going back to the server's, which the catalog's connection had lifted.
        if (!traits.unknownFunctions().isEmpty()
                || traits.sideEffect() != null
                || statement.request().maxRows() > 0) {
            source.session().user().noteChanged();
        }
        Output output = resources.start(source, candidate, statement.request().streamingAll(), statement.bindings());
        if (source.access().mustReadAgain(source.session()::claim)) {
            resources.closeAtServer();
            output = resources.start(source, candidate, statement.request().streamingAll(), statement.bindings());
        }
        statement.warnings().addAll(requireNonNull(resources.atServer()).warnings());
        source.shareWhenDrained(output);
        return statement.query().explain() == Query.Explain.NO
                ? output
                : PlanText.of(Stream.concat(
                                Stream.of("Catalog " + source.name() + ": the whole statement"),
                                PlanText.lines(output).stream())
                        .toList());
    }
}
