package io.braid.it.drivers;

import io.braid.it.Sql;
import io.braid.testkit.ImpersonatingDriver;
import io.braid.testkit.JdbcUrl;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Many drivers lack methods, or have them only at certain times. So Braid must call none that the program did not. */
class ForwardingIT {
    private static final String QUERY = "SELECT a.x FROM t a JOIN t b ON a.x BETWEEN b.x AND b.y WHERE a.x = 1";
    private static final Map<Class<?>, Object> ARGUMENTS = Map.of(
            boolean.class,
            true,
            byte.class,
            (byte) 1,
            short.class,
            (short) 1,
            int.class,
            1,
            long.class,
            1L,
            float.class,
            1f,
            double.class,
            1d,
            Class.class,
            String.class,
            Executor.class,
            (Executor) Runnable::run);

    /** The object whose methods are to be called. */
    private interface Subject {
        Object of(Connection connection) throws SQLException;
    }

    static Stream<Arguments> subjects() {
        Stream<Map.Entry<Class<?>, Subject>> subjects = Stream.of(
                Map.entry(Connection.class, connection -> connection),
                Map.entry(DatabaseMetaData.class, Connection::getMetaData),
                Map.entry(Statement.class, Connection::createStatement),
                Map.entry(Statement.class, ForwardingIT::executed),
                Map.entry(PreparedStatement.class, connection -> connection.prepareStatement(QUERY)),
                Map.entry(
                        PreparedStatement.class,
                        connection -> connection.prepareStatement("DELETE FROM t WHERE x < 0")),
                Map.entry(CallableStatement.class, connection -> connection.prepareCall(QUERY)),
                Map.entry(ResultSet.class, connection -> executed(connection).getResultSet()),
                Map.entry(
                        ResultSet.class, connection -> connection.getMetaData().getSchemas()),
                Map.entry(
                        ResultSetMetaData.class,
                        connection -> executed(connection).getResultSet().getMetaData()));
        return subjects.flatMap(subject -> Stream.of("Unknown", "SparkSQL", "Oracle")
                .map(product -> Arguments.of(product, subject.getKey(), subject.getValue())));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("subjects")
    void eachCallReachesTheVendorAlone(String product, Class<?> type, Subject subject) throws Exception {
        String url = "jdbc:h2:mem:" + UUID.randomUUID();
        try (Connection keeper = DriverManager.getConnection(url);
                ImpersonatingDriver vendor = new ImpersonatingDriver(product, "host.invalid", url, sql -> sql)) {
            Sql.execute(keeper, "CREATE TABLE t AS SELECT 1 AS x, 2 AS y");
            SoftAssertions softly = new SoftAssertions();
            for (Method method : type.getMethods()) {
                // The vendor is not needed for JDBC's own defaults, nor to find Braid's connection.
                boolean isBraids = method.isDefault()
                        ? !method.getName().contains("Large")
                        : method.equals(DatabaseMetaData.class.getMethod("getConnection"));
                if (!isBraids) {
                    softly.assertThat(calls(vendor, JdbcUrl.throughBraid(vendor.url()), subject, method))
                            .as(method.toString())
                            .isEqualTo(calls(vendor, vendor.url(), subject, method));
                }
            }
            softly.assertAll();
        }
    }

    /** All that the vendor's driver hears after the login. */
    private static List<String> calls(ImpersonatingDriver vendor, String url, Subject subject, Method method)
            throws SQLException, IllegalAccessException {
        try (Connection connection = DriverManager.getConnection(url)) {
            vendor.calls().clear();
            Object[] arguments = Stream.of(method.getParameterTypes())
                    .map(type -> type == String.class ? QUERY : ARGUMENTS.get(type))
                    .toArray();
            try {
                method.invoke(subject.of(connection), arguments);
            } catch (InvocationTargetException e) {
                vendor.calls().add("threw " + e.getCause().getClass().getName());
            }
            return List.copyOf(vendor.calls());
        }
    }

    private static Statement executed(Connection connection) throws SQLException {
        Statement statement = connection.createStatement();
        statement.execute(QUERY);
        return statement;
    }
}
