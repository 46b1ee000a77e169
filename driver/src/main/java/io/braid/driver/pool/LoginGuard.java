package io.braid.driver.pool;

import io.braid.driver.config.ConnectionFactory;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a pool's connections. HikariCP tries a login again and again, which could lock the user's account, so a refusal is remembered. */
final class LoginGuard implements DataSource {
    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(5);
    // No program ever logs in as a catalog does, so only trying again can show that its login has been mended.
    private static final long CATALOG_RETRY_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final ConnectionFactory factory;
    private volatile long lastLogin = System.nanoTime() - TRUSTED_NANOS - 1;
    private volatile @Nullable SQLException refusal;
    private volatile long refusedAt;

    LoginGuard(ConnectionFactory factory) {
        this.factory = factory;
    }

    /** For when the same login has been seen to work again. */
    void forgetRefusal() {
        refusal = null;
    }

    /** Logins go side by side only just after one has worked, so that a changed password is tried once. */
    @Override
    public Connection getConnection() throws SQLException {
        synchronized (this) {
            if (System.nanoTime() - lastLogin > TRUSTED_NANOS) {
                return logIn();
            }
        }
        return logIn();
    }

    private Connection logIn() throws SQLException {
        SQLException earlier = refusal;
        if (earlier != null && !(factory.isCatalog() && System.nanoTime() - refusedAt > CATALOG_RETRY_NANOS)) {
            throw new SQLException(earlier.getMessage(), earlier.getSQLState(), earlier);
        }
        try {
            Connection connection = factory.connectAsBraid();
            lastLogin = System.nanoTime();
            return connection;
        } catch (SQLException e) {
            if (ConnectionFactory.isRefusedLogin(e)) {
                refusedAt = System.nanoTime();
                refusal = e;
            }
            throw e;
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("Readers log in as the user's connection did");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("Not a wrapper");
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
