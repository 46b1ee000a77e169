package io.braid.testkit;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A driver that passes one database off as another product, and records the SQL that it is sent and the calls that are made. */
public final class ImpersonatingDriver implements Driver, AutoCloseable {
    private static final Set<Class<?>> WATCHED = Set.of(
            Statement.class,
            PreparedStatement.class,
            CallableStatement.class,
            ResultSet.class,
            ResultSetMetaData.class,
            DatabaseMetaData.class);

    private final String url;
    private final String realUrl;
    private final Translation translation;
    private final Set<String> lacking = ConcurrentHashMap.newKeySet();
    private final Map<String, Object> answers = new ConcurrentHashMap<>();
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final List<String> received = new CopyOnWriteArrayList<>();

    /** Stands in for what the real database cannot do. */
    public interface Translation {
        String apply(String sql) throws SQLException;
    }

    /** {@code host} only appears in the URL; nothing connects to it. */
    public ImpersonatingDriver(String product, String host, String realUrl, Translation translation)
            throws SQLException {
        this.url = "jdbc:disguise://" + host + "/" + UUID.randomUUID();
        this.realUrl = realUrl;
        answers.put("getDatabaseProductName", product);
        this.translation = translation;
        DriverManager.registerDriver(this);
    }

    public String url() {
        return url;
    }

    /** Has the methods with these names fail as those of Hive's driver do. */
    public ImpersonatingDriver lacking(String... methods) {
        lacking.addAll(List.of(methods));
        return this;
    }

    /** Gives this answer to each call of the method with this name. */
    public ImpersonatingDriver answering(String method, Object answer) {
        answers.put(method, answer);
        return this;
    }

    /** The names of the methods that have been called on its connections, and on all that those have given. */
    public List<String> calls() {
        return calls;
    }

    public List<String> received() {
        return received;
    }

    @Override
    public @Nullable Connection connect(String wanted, Properties info) throws SQLException {
        return acceptsURL(wanted) ? wrap(Connection.class, DriverManager.getConnection(realUrl, info)) : null;
    }

    @Override
    public boolean acceptsURL(String wanted) {
        return url.equals(wanted);
    }

    @Override
    public void close() throws SQLException {
        DriverManager.deregisterDriver(this);
    }

    private <T> T wrap(Class<T> type, Object real) {
        InvocationHandler handler = (proxy, method, arguments) -> call(real, method, arguments);
        return type.cast(Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
    }

    private @Nullable Object call(Object real, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getDeclaringClass() != Object.class) {
            calls.add(method.getName());
        }
        if (lacking.contains(method.getName())) {
            throw new SQLException("Method not supported");
        }
        if (answers.containsKey(method.getName())) {
            return answers.get(method.getName());
        }
        if (method.getName().matches("execute.*|prepareStatement") && arguments != null) {
            received.add((String) arguments[0]);
            arguments[0] = translation.apply((String) arguments[0]);
        }
        try {
            Object result = method.invoke(real, arguments);
            Class<?> type = method.getReturnType();
            return result != null && WATCHED.contains(type) ? wrap(type, result) : result;
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String wanted, Properties info) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }
}
