package io.braid.driver.jdbc.forward;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Turns each setter of {@link PreparedStatement} into a {@link Setter}, which can be applied to more than one statement. */
public interface ParameterSetters extends PreparedStatement {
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
    default void setBoolean(int parameterIndex, boolean x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setBoolean(index, x));
    }

    @Override
    default void setByte(int parameterIndex, byte x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setByte(index, x));
    }

    @Override
    default void setShort(int parameterIndex, short x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setShort(index, x));
    }

    @Override
    default void setInt(int parameterIndex, int x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setInt(index, x));
    }

    @Override
    default void setLong(int parameterIndex, long x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setLong(index, x));
    }

    @Override
    default void setFloat(int parameterIndex, float x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setFloat(index, x));
    }

    @Override
    default void setDouble(int parameterIndex, double x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setDouble(index, x));
    }

    @Override
    default void setBigDecimal(int parameterIndex, @Nullable BigDecimal x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setBigDecimal(index, x));
    }

    @Override
    default void setString(int parameterIndex, @Nullable String x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setString(index, x));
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
    default void setAsciiStream(int parameterIndex, @Nullable InputStream x, int length) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setAsciiStream(index, x, length));
    }

    @Deprecated
    @Override
    default void setUnicodeStream(int parameterIndex, @Nullable InputStream x, int length) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setUnicodeStream(index, x, length));
    }

    @Override
    default void setBinaryStream(int parameterIndex, @Nullable InputStream x, int length) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setBinaryStream(index, x, length));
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
    default void setCharacterStream(int parameterIndex, @Nullable Reader reader, int length) throws SQLException {
        bind(parameterIndex, reader, (statement, index) -> statement.setCharacterStream(index, reader, length));
    }

    @Override
    default void setRef(int parameterIndex, @Nullable Ref x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setRef(index, x));
    }

    @Override
    default void setBlob(int parameterIndex, @Nullable Blob x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setBlob(index, x));
    }

    @Override
    default void setClob(int parameterIndex, @Nullable Clob x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setClob(index, x));
    }

    @Override
    default void setArray(int parameterIndex, @Nullable Array x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setArray(index, x));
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
    default void setURL(int parameterIndex, @Nullable URL x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setURL(index, x));
    }

    @Override
    default void setRowId(int parameterIndex, @Nullable RowId x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setRowId(index, x));
    }

    @Override
    default void setNString(int parameterIndex, @Nullable String value) throws SQLException {
        bind(parameterIndex, value, (statement, index) -> statement.setNString(index, value));
    }

    @Override
    default void setNCharacterStream(int parameterIndex, @Nullable Reader value, long length) throws SQLException {
        bind(parameterIndex, value, (statement, index) -> statement.setNCharacterStream(index, value, length));
    }

    @Override
    default void setNClob(int parameterIndex, @Nullable NClob value) throws SQLException {
        bind(parameterIndex, value, (statement, index) -> statement.setNClob(index, value));
    }

    @Override
    default void setClob(int parameterIndex, @Nullable Reader reader, long length) throws SQLException {
        bind(parameterIndex, reader, (statement, index) -> statement.setClob(index, reader, length));
    }

    @Override
    default void setBlob(int parameterIndex, @Nullable InputStream inputStream, long length) throws SQLException {
        bind(parameterIndex, inputStream, (statement, index) -> statement.setBlob(index, inputStream, length));
    }

    @Override
    default void setNClob(int parameterIndex, @Nullable Reader reader, long length) throws SQLException {
        bind(parameterIndex, reader, (statement, index) -> statement.setNClob(index, reader, length));
    }

    @Override
    default void setSQLXML(int parameterIndex, @Nullable SQLXML xmlObject) throws SQLException {
        bind(parameterIndex, xmlObject, (statement, index) -> statement.setSQLXML(index, xmlObject));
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
    default void setAsciiStream(int parameterIndex, @Nullable InputStream x, long length) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setAsciiStream(index, x, length));
    }

    @Override
    default void setBinaryStream(int parameterIndex, @Nullable InputStream x, long length) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setBinaryStream(index, x, length));
    }

    @Override
    default void setCharacterStream(int parameterIndex, @Nullable Reader reader, long length) throws SQLException {
        bind(parameterIndex, reader, (statement, index) -> statement.setCharacterStream(index, reader, length));
    }

    @Override
    default void setAsciiStream(int parameterIndex, @Nullable InputStream x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setAsciiStream(index, x));
    }

    @Override
    default void setBinaryStream(int parameterIndex, @Nullable InputStream x) throws SQLException {
        bind(parameterIndex, x, (statement, index) -> statement.setBinaryStream(index, x));
    }

    @Override
    default void setCharacterStream(int parameterIndex, @Nullable Reader reader) throws SQLException {
        bind(parameterIndex, reader, (statement, index) -> statement.setCharacterStream(index, reader));
    }

    @Override
    default void setNCharacterStream(int parameterIndex, @Nullable Reader value) throws SQLException {
        bind(parameterIndex, value, (statement, index) -> statement.setNCharacterStream(index, value));
    }

    @Override
    default void setClob(int parameterIndex, @Nullable Reader reader) throws SQLException {
        bind(parameterIndex, reader, (statement, index) -> statement.setClob(index, reader));
    }

    @Override
    default void setBlob(int parameterIndex, @Nullable InputStream inputStream) throws SQLException {
        bind(parameterIndex, inputStream, (statement, index) -> statement.setBlob(index, inputStream));
    }

    @Override
    default void setNClob(int parameterIndex, @Nullable Reader reader) throws SQLException {
        bind(parameterIndex, reader, (statement, index) -> statement.setNClob(index, reader));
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
