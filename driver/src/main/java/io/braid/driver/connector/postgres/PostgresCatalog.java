package io.braid.driver.connector.postgres;

import io.braid.driver.connector.standard.StandardCatalog;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Stage;
import io.braid.driver.spi.TableReloadedException;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PostgreSQL in a statement across databases. A catalog is read in a {@code REPEATABLE READ} transaction. */
final class PostgresCatalog extends StandardCatalog {
    private @Nullable Boolean unicodeCase;
    private String imitation = "";

    PostgresCatalog(Source.User user, Source source) {
        super(user, source);
    }

    @Override
    public void beginReadOnly() throws SQLException {
        connection.setAutoCommit(false);
        Probe.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    }

    @Override
    public List<Catalog.Column> columns(String table, Predicate<String> mentioned) throws SQLException {
        return PostgresColumns.of(table, mentioned, this);
    }

    @Override
    public @Nullable AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException {
        if (!user.isCatalog()) {
            return super.holdSnapshot(queries);
        }
        try {
            PostgresSnapshot.pin(source.metadata(), queries);
        } catch (Declined | TableReloadedException outdated) {
            giveUpSnapshot();
            return null;
        }
        return queries.size() == 1 ? () -> {} : () -> PostgresSnapshot.checkAtEnd(connection);
    }

    @Override
    public boolean mustReadAgain(Runnable claim) throws SQLException {
        claim.run();
        try {
            PostgresSnapshot.requireCurrent(source.metadata());
            return false;
        } catch (Declined | TableReloadedException outdated) {
            giveUpSnapshot();
            return true;
        }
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
    public @Nullable Stage stage(Catalog own, CancellationScope scope) {
        return !user.connector().finishesStatements(user)
                ? null
                : new PostgresStage(this, own, user, source.metadata().probe(), scope);
    }

    @Override
    public boolean imitate(Map<String, String> settings) throws SQLException {
        String query = "SELECT " + PostgresStage.LOCALE
                + settings.entrySet().stream()
                        .filter(setting -> !setting.getKey().equals(PostgresStage.LOCALE_KEY))
                        .map(setting -> ", set_config('" + setting.getKey() + "', "
                                + PostgresDialect.string(setting.getValue()) + ", true)")
                        .collect(Collectors.joining());
        try {
            String locale = source.metadata().rows(Sql.of(query)).get(0).get(0);
            imitation = "; " + query;
            return Objects.equals(locale, settings.get(PostgresStage.LOCALE_KEY));
        } catch (Declined unknownValue) {
            return false;
        }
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

    Dialect dialect() {
        return user.dialect();
    }

    /** Under {@code READ COMMITTED}, a statement takes its snapshot once it has its locks. */
    private void giveUpSnapshot() throws SQLException {
        connection.rollback();
        Probe.execute(connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY" + imitation);
    }
}
