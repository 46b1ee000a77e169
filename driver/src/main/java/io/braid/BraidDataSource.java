package io.braid;

import io.braid.driver.support.Threads;
import io.braid.rewriter.sql.SqlState;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a new connection for each call, so put a pool around it. Its URL is Braid's or the vendor's own. */
public final class BraidDataSource implements DataSource {
    private final Properties properties = new Properties();
    private volatile @Nullable String url;
    private volatile int loginTimeout;
    private volatile @Nullable PrintWriter logWriter;

    public @Nullable String getUrl() {
        return url;
    }

    public void setUrl(String url) {
        this.url = url;
    }

    public @Nullable String getUser() {
        return properties.getProperty("user");
    }

    public void setUser(@Nullable String user) {
        setProperty("user", user);
    }

    public void setPassword(@Nullable String password) {
        setProperty("password", password);
    }

    /** Sets one of Braid's properties or the vendor's. Null removes it. */
    public void setProperty(String name, @Nullable String value) {
        set(properties, name, value);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return connect(properties);
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        Properties login = (Properties) properties.clone();
        set(login, "user", user);
        set(login, "password", password);
        return connect(login);
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    /** Nothing is written to it: Braid logs through {@link #getParentLogger}. */
    @Override
    public void setLogWriter(@Nullable PrintWriter out) {
        logWriter = out;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("io.braid");
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("BraidDataSource wraps no " + type.getName() + ".");
        }
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    private Connection connect(Properties login) throws SQLException {
        String target = url;
        int seconds = loginTimeout;
        if (target == null) {
            throw new SQLNonTransientConnectionException(
                    "BraidDataSource has no URL. Call setUrl.", SqlState.CANNOT_CONNECT.code());
        }
        if (seconds <= 0) {
            return BraidDriver.open(target, login);
        }
        CompletableFuture<Connection> inTime = new CompletableFuture<>();
        Threads.create("braid-login", () -> {
                    try {
                        Connection connection = BraidDriver.open(target, login);
                        if (!inTime.complete(connection)) {
                            connection.close();
                        }
                    } catch (Throwable e) {
                        inTime.completeExceptionally(e);
                    }
                })
                .start();
        CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS)
                .execute(() -> inTime.completeExceptionally(new SQLTimeoutException(
                        "There was no login within " + seconds + " s.", SqlState.CANNOT_CONNECT.code())));
        return Threads.join(inTime);
    }

    private static void set(Properties target, String name, @Nullable String value) {
        if (value == null) {
            target.remove(name);
        } else {
            target.setProperty(name, value);
        }
    }
}
