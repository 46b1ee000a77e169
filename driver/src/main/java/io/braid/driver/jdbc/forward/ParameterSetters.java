package io.braid.driver.jdbc.forward;

import io.braid.codegen.Template;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Turns each setter of {@link PreparedStatement} into a {@link Setter}, which can be applied to more than one statement. The other methods go to a delegate. */
@Template(
        name = "ForwardingPreparedStatement",
        of = "java.sql.PreparedStatement",
        rules = {
            @Template.Rule(
                    methods = "set.*",
                    body = "bind({0}, {1}, (statement, index) -> statement.{name}(index{rest}));"),
            @Template.Rule(methods = "(execute|get).*", body = "return delegate().{name}();"),
            @Template.Rule(methods = ".*", body = "delegate().{name}();")
        })
public interface ParameterSetters extends PreparedStatement, ForwardingStatement {
    @Override
    PreparedStatement delegate() throws SQLException;

    /** One call of a setter, with its value. */
    @FunctionalInterface
    interface Setter {
        void apply(PreparedStatement statement, int index) throws SQLException;
    }

    /** Takes the call of a setter; {@code value} is what it sets. */
    void bind(int index, @Nullable Object value, Setter setter) throws SQLException;

    /** Notes that the value just set is to be converted by the driver. */
    void noteTargetType(int index);

    /** What a time that is set with a calendar means: the wall clock in that calendar's zone. */
    @SuppressWarnings("JavaUtilDate") // JDBC's own date types extend it.
    private static @Nullable Object inZone(java.util.@Nullable Date value, @Nullable Calendar calendar) {
        if (value == null || calendar == null) {
            return value;
        }
        Instant instant = value instanceof Timestamp exact ? exact.toInstant() : Instant.ofEpochMilli(value.getTime());
        ZonedDateTime time = instant.atZone(calendar.getTimeZone().toZoneId());
        if (value instanceof Date) {
            return time.toLocalDate();
        }
        return value instanceof Time ? time.toLocalTime() : time;
    }

    /** A value that the program cannot change after it has set it. */
    @SuppressWarnings("JavaUtilDate") // JDBC's own date types extend it.
    private static @Nullable Object frozen(@Nullable Object value) {
        if (value instanceof java.util.Date date) {
            return date.clone();
        }
        if (value instanceof Calendar calendar) {
            return calendar.clone();
        }
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    @Override
    default void setNull(int parameterIndex, int sqlType) throws SQLException {
        bind(parameterIndex, null, (statement, index) -> statement.setNull(index, sqlType));
    }

    @Override
    default void setBytes(int parameterIndex, byte @Nullable [] x) throws SQLException {
        byte[] value = (byte[]) frozen(x);
        bind(parameterIndex, value, (statement, index) -> statement.setBytes(index, value));
    }

    @Override
    default void setDate(int parameterIndex, @Nullable Date x) throws SQLException {
        Date value = (Date) frozen(x);
        bind(parameterIndex, value, (statement, index) -> statement.setDate(index, value));
    }

    @Override
    default void setTime(int parameterIndex, @Nullable Time x) throws SQLException {
        Time value = (Time) frozen(x);
        bind(parameterIndex, value, (statement, index) -> statement.setTime(index, value));
    }

    @Override
    default void setTimestamp(int parameterIndex, @Nullable Timestamp x) throws SQLException {
        Timestamp value = (Timestamp) frozen(x);
        bind(parameterIndex, value, (statement, index) -> statement.setTimestamp(index, value));
    }

    @Override
    default void setObject(int parameterIndex, @Nullable Object x, int targetSqlType) throws SQLException {
        Object value = frozen(x);
        bind(parameterIndex, value, (statement, index) -> statement.setObject(index, value, targetSqlType));
        noteTargetType(parameterIndex);
    }

    @Override
    default void setObject(int parameterIndex, @Nullable Object x) throws SQLException {
        Object value = frozen(x);
        bind(parameterIndex, value, (statement, index) -> statement.setObject(index, value));
    }

    @Override
    default void setDate(int parameterIndex, @Nullable Date x, @Nullable Calendar cal) throws SQLException {
        Date value = (Date) frozen(x);
        Calendar calendar = (Calendar) frozen(cal);
        bind(parameterIndex, inZone(value, calendar), (statement, index) -> statement.setDate(index, value, calendar));
    }

    @Override
    default void setTime(int parameterIndex, @Nullable Time x, @Nullable Calendar cal) throws SQLException {
        Time value = (Time) frozen(x);
        Calendar calendar = (Calendar) frozen(cal);
        bind(parameterIndex, inZone(value, calendar), (statement, index) -> statement.setTime(index, value, calendar));
    }

    @Override
    default void setTimestamp(int parameterIndex, @Nullable Timestamp x, @Nullable Calendar cal) throws SQLException {
        Timestamp value = (Timestamp) frozen(x);
        Calendar calendar = (Calendar) frozen(cal);
        bind(
                parameterIndex,
                inZone(value, calendar),
                (statement, index) -> statement.setTimestamp(index, value, calendar));
    }

    @Override
    default void setNull(int parameterIndex, int sqlType, String typeName) throws SQLException {
        bind(parameterIndex, null, (statement, index) -> statement.setNull(index, sqlType, typeName));
    }

    @Override
    default void setObject(int parameterIndex, @Nullable Object x, int targetSqlType, int scaleOrLength)
            throws SQLException {
        Object value = frozen(x);
        bind(
                parameterIndex,
                value,
                (statement, index) -> statement.setObject(index, value, targetSqlType, scaleOrLength));
        noteTargetType(parameterIndex);
    }

    @Override
    default void setObject(int parameterIndex, @Nullable Object x, SQLType targetSqlType, int scaleOrLength)
            throws SQLException {
        Object value = frozen(x);
        bind(
                parameterIndex,
                value,
                (statement, index) -> statement.setObject(index, value, targetSqlType, scaleOrLength));
        noteTargetType(parameterIndex);
    }

    @Override
    default void setObject(int parameterIndex, @Nullable Object x, SQLType targetSqlType) throws SQLException {
        Object value = frozen(x);
        bind(parameterIndex, value, (statement, index) -> statement.setObject(index, value, targetSqlType));
        noteTargetType(parameterIndex);
    }
}
