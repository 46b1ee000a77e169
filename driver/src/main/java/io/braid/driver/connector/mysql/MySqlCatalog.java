package io.braid.driver.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Facts;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.ValueReader;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL in a statement across databases. A catalog stays in autocommit, where readers can be used. */
final class MySqlCatalog extends StandardCatalog implements ValueReader {
    private static final int OUT_OF_RANGE = 1690;

    private @Nullable String ownSettings;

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
            user.pool().readied().add(connection);
        }
    }

    @Override
    public void remember(Facts kept) {
        // Each takes a round trip to confirm, so only those that would be looked up twice gain.
        facts = user.isCatalog() ? kept : facts;
    }

    @Override
    protected List<List<@Nullable String>> ask(String sql) throws SQLException {
        return MySqlColumns.ask(sql, connection);
    }

    @Override
    public List<Catalog.Column> columns(String table, Predicate<String> mentioned) throws SQLException {
        return MySqlColumns.of(
                rows("SHOW FULL COLUMNS FROM " + table),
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
        if (ownSettings != null) {
            Probe.execute(connection, ownSettings);
        }
    }

    @Override
    public @Nullable Stage stage(Catalog own, CancellationScope scope) {
        return !user.connector().finishesStatements(user)
                ? null
                : new MySqlStage(user, (MySqlMetadata) source.metadata(), scope);
    }

    @Override
    public boolean imitate(Map<String, String> wanted) throws SQLException {
        Map<String, String> present = MySqlStage.settings(source.metadata().probe());
        List<String> differing = wanted.keySet().stream()
                .filter(name -> !Objects.equals(wanted.get(name), present.get(name)))
                .toList();
        if (differing.contains(MySqlStage.SYSTEM_ZONE) && "SYSTEM".equals(wanted.get("time_zone"))) {
            return false;
        }
        List<String> changed = differing.stream()
                .filter(name -> !name.equals(MySqlStage.SYSTEM_ZONE))
                .toList();
        try {
            if (!changed.isEmpty()) {
                ownSettings = assignments(changed, present);
                source.metadata().probe().prepare(assignments(changed, wanted));
            }
            return true;
        } catch (Declined unknownValue) {
            return false;
        }
    }

    private static String assignments(List<String> names, Map<String, String> values) {
        return names.stream()
                .map(name -> {
                    String value = requireNonNull(values.get(name));
                    return name + " = " + (value.matches("\\d+") ? value : MySqlDialect.string(value));
                })
                .collect(Collectors.joining(", ", "SET ", ""));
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
}
