package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.CachedAnswers;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Likeness;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.TableReloadedException;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Overloads;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PostgreSQL in a statement across databases. A catalog is read in a {@code REPEATABLE READ} transaction. */
final class PostgresCatalog extends StandardCatalog {
    /** It can end a batch, but only under the extended protocol. */
    static final String ROLLBACK_AND_RESET = "ROLLBACK; DISCARD ALL";

    private static final String OPENING =
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; " + PostgresSettings.PINNED;

    private boolean isOpeningDue;
    private @Nullable Boolean unicodeCase;
    private String imitation = "";
    private boolean hasSameVersion;
    private Overloads unlike = Overloads.NONE;

    PostgresCatalog(Source.User user, Source source) {
        super(user, source);
    }

    @Override
    public void beginReadOnly() throws SQLException {
        user.noteChanged();
        connection.setAutoCommit(false);
        isOpeningDue = true;
    }

    @Override
    public void ready() throws SQLException {
        if (isOpeningDue) {
            isOpeningDue = false;
            Probe.execute(connection, OPENING);
        }
    }

    @Override
    public void remember(CachedAnswers kept) {
        answers = kept;
    }

    @Override
    public @Nullable ResultSet readAndEnd(Sql query, CancellationScope scope) throws SQLException {
        String batch = query.text() + "\n; " + PostgresSnapshot.CHANGED_TABLE + andFacts() + "; " + ending();
        Statement statement = connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
        try {
            scope.run(statement, () -> firstResult(statement, batch));
            ResultSet rows = statement.getResultSet();
            statement.getMoreResults(Statement.KEEP_CURRENT_RESULT);
            if (Probe.text(statement.getResultSet()).get(0).get(0) != null) {
                throw new CachedAnswers.Outdated();
            }
            confirmAnswers(statement);
            noteEnded();
            return rows;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, statement);
            throw e;
        }
    }

    /** The questions that are still to be confirmed, to go after another in a batch. */
    String andFacts() {
        return answers.unconfirmed().stream().map(question -> "\n; " + question).collect(Collectors.joining());
    }

    /** Their answers are the statement's next results. */
    void confirmAnswers(Statement batch) throws SQLException {
        answers.confirm(question -> {
            batch.getMoreResults(Statement.KEEP_CURRENT_RESULT);
            return Probe.text(batch.getResultSet());
        });
    }

    @Override
    public List<Catalog.StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException {
        return PostgresColumns.of(table, mentioned, this);
    }

    @Override
    public @Nullable AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException {
        if (!user.isCatalog()) {
            return super.holdSnapshot(queries);
        }
        ready();
        try {
            PostgresSnapshot.pin(source.metadata(), queries);
        } catch (Declined | TableReloadedException outdated) {
            giveUpSnapshot();
            return null;
        }
        return queries.size() == 1 ? () -> {} : () -> PostgresSnapshot.checkAtEnd(user.gate(), connection);
    }

    @Override
    public boolean mustReadAgain(Runnable claim) throws SQLException {
        claim.run();
        try (Statement statement = connection.createStatement()) {
            // The result needs its transaction no more.
            if (Probe.text(firstResult(statement, PostgresSnapshot.CHANGED_TABLE + "; " + ending()))
                            .get(0)
                            .get(0)
                    == null) {
                noteEnded();
                return false;
            }
        } catch (SQLException e) {
            source.metadata().declineOrThrow(e);
        }
        giveUpSnapshot();
        return true;
    }

    @Override
    public void detach(ResultSetMetaData result, Runnable claim) throws SQLException {
        claim.run();
        // Ends the transaction, so that an open result holds no locks.
        connection.setAutoCommit(true);
        // pgjdbc would ask for these later, in the middle of another statement's transaction.
        for (int column = 1; column <= result.getColumnCount(); column++) {
            result.getColumnTypeName(column);
            result.getColumnClassName(column);
            result.isNullable(column);
        }
    }

    @Override
    public @Nullable Stage stage(Catalog own, Query statement, Settings settings, CancellationScope scope) {
        return !user.connector().finishesStatements(user)
                ? null
                : new PostgresStage(
                        this,
                        own,
                        user,
                        source.metadata().probe(),
                        scope,
                        statement,
                        settings.allows(Feature.TEMPORARY_TABLES));
    }

    @Override
    public boolean imitate(Map<String, String> own) throws SQLException {
        Map<String, String> copied = new TreeMap<>(own);
        copied.keySet().retainAll(PostgresSettings.COPIED);
        String setting = PostgresSettings.setting(copied);
        try (Statement statement = connection.createStatement()) {
            List<@Nullable String> row = Probe.text(firstResult(
                            statement,
                            "SELECT "
                                    + String.join(
                                            ", ",
                                            PostgresSettings.LOCALE,
                                            PostgresSettings.MAJOR_VERSION,
                                            AddedForms.SUMMARY,
                                            setting)))
                    .get(0);
            imitation = "; SELECT " + setting;
            hasSameVersion = Objects.equals(row.get(1), own.get(PostgresSettings.VERSION_KEY));
            unlike = AddedForms.of(own.getOrDefault(PostgresSettings.FORMS_KEY, ""))
                    .unlike(AddedForms.of(String.valueOf(row.get(2))));
            return Objects.equals(row.get(0), own.get(PostgresSettings.LOCALE_KEY));
        } catch (SQLException unknownValue) {
            source.metadata().declineOrThrow(unknownValue);
            connection.rollback();
            isOpeningDue = true;
            return false;
        }
    }

    @Override
    public void requireSameReading(Span text, Set<String> types) throws Declined {
        Declined.unless(hasSameVersion, "it runs another version of PostgreSQL");
        Optional<String> added = unlike.firstIn(text);
        if (added.isPresent()) {
            throw new Declined(added.get() + " has an added form that is not known to give the same value there");
        }
        PortableNames.require(text, types);
    }

    @Override
    public Likeness likeness() throws SQLException, Declined {
        return source.metadata() instanceof PostgresMetadata metadata
                ? metadata.session().likeness()
                : super.likeness();
    }

    @Override
    public ValueReader values() {
        return ValueReader.TRUSTING;
    }

    @Override
    public boolean rechecksTypes() {
        return true;
    }

    /** Turkish and Azeri have an i of their own, and ICU maps some letters to two. */
    @Override
    public boolean hasUnicodeCase() throws SQLException {
        if (unicodeCase == null) {
            String cases = value(
                    "SELECT lower('IÉ' COLLATE \"default\") || upper('ß' COLLATE \"default\") || lower('İ' COLLATE \"default\")");
            unicodeCase = "iéßi".equals(cases);
        }
        return unicodeCase;
    }

    @Override
    public String zone() throws SQLException {
        return String.valueOf(value("SELECT current_setting('TimeZone')"));
    }

    /** As {@link #rows}, for a question whose failure is the statement's own. */
    List<List<@Nullable String>> answer(String question, Call<List<List<@Nullable String>>> ask) throws SQLException {
        return answers.answer(question, ask);
    }

    Dialect dialect() {
        return user.dialect();
    }

    /** Runs a batch, after the opening if that is due. */
    private ResultSet firstResult(Statement statement, String batch) throws SQLException {
        boolean opens = isOpeningDue;
        isOpeningDue = false;
        statement.setFetchSize(0);
        return Probe.firstResult(statement, statement.execute(opens ? OPENING + "; " + batch : batch));
    }

    private String ending() {
        return user.copiesRows() ? ROLLBACK_AND_RESET : "ROLLBACK";
    }

    private void noteEnded() {
        if (user.copiesRows()) {
            requireNonNull(user.lease()).noteReset();
        }
    }

    /** Under {@code READ COMMITTED}, a statement takes its snapshot once it has its locks. */
    private void giveUpSnapshot() throws SQLException {
        connection.rollback();
        Probe.execute(
                connection,
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY; " + PostgresSettings.PINNED + imitation);
    }
}
