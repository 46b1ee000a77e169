package io.braid.driver.scan;

import static java.util.Objects.requireNonNull;

import io.braid.driver.support.Resources;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A result set that answers from the vendor's own until that is {@linkplain #detach detached}, and from recorded rows after. A
 * thread may detach it while another reads, so every call holds its lock.
 */
final class RecordedResult implements InvocationHandler {
    private final ResultSet face = (ResultSet)
            Proxy.newProxyInstance(RecordedResult.class.getClassLoader(), new Class<?>[] {ResultSet.class}, this);
    private final ResultSet vendor;
    private final Deque<RecordedRow> rest = new ArrayDeque<>();
    private boolean detached;
    private boolean onRow;
    private boolean ended;
    private @Nullable RecordedRow current;
    private boolean wasNull;
    private @Nullable SQLException failure;

    RecordedResult(ResultSet vendor) {
        this.vendor = vendor;
    }

    /** A result set that stays on the row that another is on now. */
    static ResultSet ofCurrentRow(ResultSet result) throws SQLException {
        return new RecordedResult(result).show(new RecordedRow(result, RecordedRow.types(result)));
    }

    ResultSet face() {
        return face;
    }

    /** Puts it on a row that was recorded elsewhere. */
    synchronized ResultSet show(RecordedRow row) {
        detached = true;
        current = row;
        return face;
    }

    /** Records the current row and all that follow. Returns the error that cut them short, which {@code next} will throw too. */
    synchronized @Nullable SQLException detach() {
        if (!detached && !ended) {
            detached = true;
            try {
                int[] types = RecordedRow.types(vendor);
                wasNull = onRow && lastWasNull();
                current = onRow ? new RecordedRow(vendor, types) : null;
                while (vendor.next()) {
                    rest.add(new RecordedRow(vendor, types));
                }
            } catch (SQLException | RuntimeException | OutOfMemoryError e) {
                rest.clear();
                failure = Resources.asSqlException(e);
            }
        }
        return failure;
    }

    @Override
    public synchronized @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments)
            throws Throwable {
        if (method.getName().equals("next")) {
            return next();
        }
        if (detached && method.getName().equals("wasNull")) {
            return wasNull;
        }
        if (detached && arguments != null && arguments[0] instanceof Integer column) {
            RecordedRow row = requireNonNull(current);
            Object value = row.get(method, arguments);
            wasNull = value == null || row.isNull(column);
            return value;
        }
        try {
            return method.invoke(vendor, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private boolean next() throws SQLException {
        if (failure != null) {
            throw failure;
        }
        current = rest.poll();
        onRow = detached ? current != null : vendor.next();
        ended = !onRow;
        return onRow;
    }

    private boolean lastWasNull() {
        try {
            return vendor.wasNull();
        } catch (SQLException nothingReadYet) {
            return false;
        }
    }
}
