package io.braid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.braid.driver.support.Version;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ForwardingTest {
    private interface Opener {
        Object open(Connection connection) throws SQLException;
    }

    private static final String SQL = "CALL anything(?, ?, ?)";
    private static final Map<Class<?>, Opener> OPENERS = Map.of(
            Connection.class, connection -> connection,
            DatabaseMetaData.class, Connection::getMetaData,
            Statement.class, Connection::createStatement,
            PreparedStatement.class, connection -> connection.prepareStatement(SQL),
            CallableStatement.class, connection -> connection.prepareCall(SQL),
            ResultSet.class, connection -> connection.createStatement().executeQuery(SQL),
            ResultSetMetaData.class,
                    connection -> connection.createStatement().executeQuery(SQL).getMetaData());

    static Stream<Arguments> methods() {
        return OPENERS.keySet().stream()
                .flatMap(type -> Stream.of(type.getMethods())
                        .map(method -> argumentSet(type.getSimpleName() + ": " + method, type, method)));
    }

    @ParameterizedTest(name = "{argumentSetName}")
    @MethodSource("methods")
    void everyMethodReachesTheVendorAndReturnsItsAnswer(Class<?> type, Method method) throws Exception {
        // Twice, so that no constant can pass for an argument or an answer.
        for (int seed = 1; seed <= 2; seed++) {
            try (RecordingDriver vendor = RecordingDriver.register(100 + seed);
                    Connection connection = new BraidDriver().connect("jdbc:braid:recording:", new Properties())) {
                Object braids = OPENERS.get(type).open(connection);
                Object[] arguments = arguments(method, seed);

                Object answer = method.invoke(braids, arguments);

                assertThat(braids).isNotSameAs(vendor.answer(type));
                // The way back from the metadata needs no call; where it leads is still checked.
                if (!(type == DatabaseMetaData.class && method.getName().equals("getConnection"))) {
                    assertReached(vendor.calls(), RecordingDriver.Call.of(type, method, arguments));
                }
                if (method.getName().equals("getDriverVersion")) {
                    assertThat(answer).isEqualTo(vendor.answer(String.class) + " (Braid " + Version.TEXT + ")");
                } else if (method.getReturnType() != void.class) {
                    assertStandsFor(answer, vendor.answer(method.getReturnType()));
                }
            }
        }
    }

    private static Object[] arguments(Method method, int seed) {
        Class<?>[] types = method.getParameterTypes();
        return IntStream.range(0, types.length)
                .mapToObj(i -> Samples.of(types[i], seed + i))
                .toArray();
    }

    private static void assertReached(List<RecordingDriver.Call> calls, RecordingDriver.Call expected) {
        assertThat(calls)
                .anyMatch(
                        call -> call.receiver() == expected.receiver()
                                && call.name().equals(expected.name())
                                && call.parameterTypes().equals(expected.parameterTypes())
                                && Arrays.deepEquals(
                                        call.arguments().toArray(),
                                        expected.arguments().toArray()),
                        expected.toString());
    }

    private static void assertStandsFor(Object answer, Object vendors) throws SQLException {
        boolean wrapped = answer instanceof Wrapper && !vendors.getClass().isInstance(answer);
        Object unwrapped = wrapped ? ((Wrapper) answer).unwrap(vendors.getClass()) : answer;
        assertThat(unwrapped).isEqualTo(vendors);
    }
}
