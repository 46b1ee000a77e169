package io.braid.driver.connector.mysql;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CachedAnswers;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Likeness;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Mentions;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MySQL in a statement across databases. A catalog stays in autocommit, where readers can be used. */
final class MySqlCatalog extends StandardCatalog implements ValueReader {
    private static final int OUT_OF_RANGE = 1690;
    private static final Set<Integer> NO_SUCH_TABLE_OR_DATABASE = Set.of(1146, 1049);
    private static final String SHOW_COLUMNS = "SHOW FULL COLUMNS FROM ";

    private boolean hasSameSeries;

    MySqlCatalog(Source.User user, Source source) {
        super(user, source);
    }

    @Override
    public void beginReadOnly() throws SQLException {
        if (connection.getAutoCommit() != user.copiesRows()) {
            connection.setAutoCommit(user.copiesRows());
        }
        if (!user.pool().readied().contains(connection)) {
            Probe.execute(
                    connection,
                    "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                            + ((MySqlDialect) user.dialect()).readOnlyClause());
            Probe.execute(connection, MySqlSettings.PINNED);
            user.pool().readied().add(connection);
        }
    }

    @Override
    public void remember(CachedAnswers kept) {
        // Each takes a round trip to confirm, so only those that would be looked up twice gain.
        answers = user.isCatalog() ? kept : answers;
    }

    @Override
    protected List<List<@Nullable String>> ask(String sql) throws SQLException {
        Probe probe = source.metadata().probe();
        try {
            return probe.run(
                    columnsOfTemporaryTable(sql) ? Addition.DEFINITION : Addition.CATALOG,
                    RemoteQuery.of(sql, List.of()),
                    Probe::text);
        } catch (SQLException e) {
            if (NO_SUCH_TABLE_OR_DATABASE.contains(e.getErrorCode())) {
                return List.of();
            }
            throw e;
        }
    }

    /** It matters only where the question would otherwise go to a reader, which cannot see such a table. */
    private boolean columnsOfTemporaryTable(String question) throws SQLException {
        MySqlMetadata metadata = (MySqlMetadata) source.metadata();
        return question.startsWith(SHOW_COLUMNS)
                && user.gate() instanceof MySqlGate gate
                && gate.wouldShow(Addition.CATALOG, metadata.session())
                && metadata.isTemporary(question.substring(SHOW_COLUMNS.length()));
    }

    @Override
    public List<Catalog.StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException {
        List<List<@Nullable String>> shown = rows(SHOW_COLUMNS + table);
        boolean hidesJson = user.isCatalog() && ((MySqlDialect) user.dialect()).isMariaDb();
        return MySqlColumns.of(
                shown,
                hidesJson ? json(MySqlColumns.mayBeJson(shown), table) : Set.of(),
                user.dialect().lexicalRules(true),
                user.isCatalog()
                        ? user.pool().factory().option("zeroDateTimeBehavior").orElse("")
                        : "");
    }

    @Override
    public void end() throws SQLException {
        if (user.vendor() == null || user.vendor().transaction() != Vendor.Transaction.NONE) {
            super.end();
        }
    }

    @Override
    public @Nullable Stage stage(Catalog own, Query statement, Settings settings, CancellationScope scope) {
        return !user.connector().finishesStatements(user)
                ? null
                : new MySqlStage(
                        user,
                        (MySqlMetadata) source.metadata(),
                        scope,
                        statement,
                        settings.allows(Feature.TEMPORARY_TABLES));
    }

    @Override
    public boolean imitate(Map<String, String> own) throws SQLException {
        if (!(source.metadata() instanceof MySqlMetadata metadata)) {
            return false;
        }
        MySqlSession session = metadata.session();
        hasSameSeries = session.dialect().series().equals(own.get(MySqlStage.SERIES));
        MySqlSettings settings = session.requiredSettings();
        Optional<Map<String, String>> toMatch = session.dialect().name().equals(own.get(MySqlStage.PRODUCT))
                ? settings.changesToMatch(new MySqlSettings(own))
                : Optional.empty();
        Map<String, String> changes = toMatch.orElseGet(() -> settings.changesToKeepDates(new MySqlSettings(own)));
        try {
            if (!changes.isEmpty()) {
                user.noteChanged();
                session.change(changes);
            }
            return toMatch.isPresent();
        } catch (Declined unlike) {
            return false;
        }
    }

    /** A function that is named with its database is a stored one, whatever its name. */
    @Override
    public void requireSameReading(Span text, Set<String> types) throws Declined {
        Declined.unless(
                hasSameSeries, "it runs another version of " + user.dialect().name());
        Declined.unless(
                new Mentions(text).calls().stream().allMatch(function -> function.qualifier() == null),
                "a stored function may be another one there");
    }

    @Override
    public Likeness likeness() throws SQLException, Declined {
        return source.metadata() instanceof MySqlMetadata metadata
                ? metadata.session().likeness()
                : super.likeness();
    }

    @Override
    public ValueReader values() {
        return this;
    }

    /** The drivers would call any number but 0 true. */
    @Override
    public @Nullable String text(ResultSet row, int column, Type type) throws SQLException {
        if (!type.is(Type.Kind.BOOLEAN)) {
            return row.getString(column);
        }
        long number = row.getLong(column);
        return row.wasNull() ? null : Long.toString(number);
    }

    @Override
    public boolean rechecksTypes() {
        return true;
    }

    @Override
    public boolean hasDatabasesAsSchemas() {
        return true;
    }

    @Override
    public boolean hasUnicodeCase() {
        return true;
    }

    /** Connector/J reports an overflow as a truncation. */
    @Override
    public SQLException standardise(SQLException failure) {
        return failure.getErrorCode() == OUT_OF_RANGE
                ? new SQLDataException(failure.getMessage(), SqlState.OUT_OF_RANGE.code(), failure)
                : failure;
    }

    /** Those of these columns that MariaDB nests as documents, and not as strings. That also holds through a view. */
    private Set<String> json(List<String> columns, String table) throws SQLException {
        if (columns.isEmpty()) {
            return Set.of();
        }
        List<String> names = columns.stream().map(MySqlDialect::quoted).toList();
        List<List<@Nullable String>> nested =
                rows("SELECT %s FROM (SELECT 1) one LEFT JOIN (SELECT %s FROM %s LIMIT 0) t ON TRUE"
                        .formatted(
                                names.stream()
                                        .map(name -> "JSON_ARRAY(COALESCE(t." + name + ", JSON_ARRAY()))")
                                        .collect(Collectors.joining(", ")),
                                String.join(", ", names),
                                table));
        return IntStream.range(0, nested.isEmpty() ? 0 : columns.size())
                .filter(i -> "[[]]".equals(nested.get(0).get(i)))
                .mapToObj(columns::get)
                .collect(Collectors.toSet());
    }
}
