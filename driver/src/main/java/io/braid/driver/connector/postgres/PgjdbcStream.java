package io.braid.driver.connector.postgres;

import static java.util.Objects.requireNonNull;

import io.braid.driver.support.Call;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The object under a pgjdbc connection that reads the server's bytes. It is reached by name, so that any version and class loader will do. */
final class PgjdbcStream {
    private static final Logger LOG = LoggerFactory.getLogger(PgjdbcStream.class);
    private static final long NO_LIMIT = -1;

    private @Nullable Object stream;
    // Null unless the program has set maxResultBuffer.
    private @Nullable Field resultLimit;

    PgjdbcStream(Connection connection) {
        try {
            Object executor =
                    connection.getClass().getMethod("getQueryExecutor").invoke(connection);
            stream = field(executor.getClass().getSuperclass(), "pgStream").get(executor);
            Field limit = field(stream.getClass(), "maxResultBuffer");
            resultLimit = limit.getLong(stream) == NO_LIMIT ? null : limit;
        } catch (ReflectiveOperationException | RuntimeException otherVersion) {
            LOG.debug("This version of pgjdbc keeps its stream to itself", otherVersion);
        }
    }

    /** The limit is on the program's results. One of Braid's that passed it would close the connection. */
    <T> T withoutResultLimit(Call<T> call) throws SQLException {
        Field limit = resultLimit;
        if (limit == null) {
            return call.call();
        }
        try {
            long programs = limit.getLong(stream);
            limit.setLong(stream, NO_LIMIT);
            try {
                return call.call();
            } finally {
                limit.setLong(stream, programs);
            }
        } catch (IllegalAccessException e) {
            throw new AssertionError("The field was made accessible", e);
        }
    }

    /** The valve between the socket and the driver's buffer, which is fitted the first time. Null if that buffer is not now between two messages. */
    @Nullable
    RowValve valve() throws ReflectiveOperationException {
        Object buffer = field(requireNonNull(stream).getClass(), "pgInput").get(stream);
        Field source = field(buffer.getClass(), "wrapped");
        if (source.get(buffer) instanceof RowValve fitted) {
            return fitted;
        }
        if (field(buffer.getClass(), "index").getInt(buffer)
                != field(buffer.getClass(), "endIndex").getInt(buffer)) {
            return null;
        }
        RowValve valve = new RowValve((InputStream) source.get(buffer));
        source.set(buffer, valve);
        return valve;
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
