package io.braid;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;

/** A vendor's driver for {@code jdbc:recording:} that notes every call. It has one object of each JDBC interface. */
final class RecordingDriver implements Driver, AutoCloseable {
    record Call(Class<?> receiver, String name, List<Class<?>> parameterTypes, List<Object> arguments) {
        static Call of(Class<?> receiver, Method method, Object[] arguments) {
            return new Call(receiver, method.getName(), List.of(method.getParameterTypes()), List.of(arguments));
        }
    }

    private final int seed;
    private final List<Call> calls = new ArrayList<>();
    private final Map<Class<?>, Object> answers = new HashMap<>();
    private String url;
    private Properties properties;

    private RecordingDriver(int seed) {
        this.seed = seed;
    }

    /** The seed picks the values that calls return. */
    static RecordingDriver register(int seed) throws SQLException {
        RecordingDriver driver = new RecordingDriver(seed);
        DriverManager.registerDriver(driver);
        return driver;
    }

    List<Call> calls() {
        return calls;
    }

    String url() {
        return url;
    }

    Properties properties() {
        return properties;
    }

    /** What every method with this return type gives. */
    Object answer(Class<?> type) {
        return answers.computeIfAbsent(
                type, unused -> Wrapper.class.isAssignableFrom(type) ? recorder(type) : Samples.of(type, seed));
    }

    /** Like real drivers, it quotes a URL that it refuses. */
    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        if (url.contains("refused")) {
            throw new SQLException("Cannot connect to " + url, "08001", 17, new IllegalArgumentException(url));
        }
        this.url = url;
        this.properties = properties;
        return (Connection) answer(Connection.class);
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith("jdbc:recording:");
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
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
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }

    @Override
    public void close() throws SQLException {
        DriverManager.deregisterDriver(this);
    }

    private Object recorder(Class<?> type) {
        Object identity = new Object();
        // The second interface gives it a class that none of Braid's own proxies has.
        return Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type, Cloneable.class}, (proxy, method, given) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.getName().equals("equals") ? proxy == given[0] : method.invoke(identity);
                    }
                    calls.add(Call.of(type, method, given == null ? new Object[0] : given));
                    return method.getReturnType() == void.class ? null : answer(method.getReturnType());
                });
    }
}
