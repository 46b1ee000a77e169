package io.braid.driver.jdbc.result;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends each getter to the vendor's result set that holds the column, so that every value is the vendor's own. */
abstract class RoutingResultSet extends ReadOnlyResultSet {
    /** The result set that is positioned on the column's row, or null if an outer join made the column NULL. */
    abstract @Nullable ResultSet holder(int column) throws SQLException;

    /** The column's number in its holder. */
    abstract int position(int column);

    /** As {@link #holder}, for a value that may be read later through the user's connection. */
    abstract @Nullable ResultSet locatorHolder(int column) throws SQLException;

    @Override
    public @Nullable String getString(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getString(position(columnIndex));
    }

    @Override
    public boolean getBoolean(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row != null && row.getBoolean(position(columnIndex));
    }

    @Override
    public byte getByte(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? 0 : row.getByte(position(columnIndex));
    }

    @Override
    public short getShort(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? 0 : row.getShort(position(columnIndex));
    }

    @Override
    public int getInt(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? 0 : row.getInt(position(columnIndex));
    }

    @Override
    public long getLong(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? 0 : row.getLong(position(columnIndex));
    }

    @Override
    public float getFloat(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? 0 : row.getFloat(position(columnIndex));
    }

    @Override
    public double getDouble(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? 0 : row.getDouble(position(columnIndex));
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(int columnIndex, int scale) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getBigDecimal(position(columnIndex), scale);
    }

    @Override
    public byte @Nullable [] getBytes(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getBytes(position(columnIndex));
    }

    @Override
    public @Nullable Date getDate(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getDate(position(columnIndex));
    }

    @Override
    public @Nullable Time getTime(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getTime(position(columnIndex));
    }

    @Override
    public @Nullable Timestamp getTimestamp(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getTimestamp(position(columnIndex));
    }

    @Override
    public @Nullable InputStream getAsciiStream(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getAsciiStream(position(columnIndex));
    }

    @Deprecated
    @Override
    public @Nullable InputStream getUnicodeStream(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getUnicodeStream(position(columnIndex));
    }

    @Override
    public @Nullable InputStream getBinaryStream(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getBinaryStream(position(columnIndex));
    }

    @Override
    public @Nullable String getString(String columnLabel) throws SQLException {
        return getString(findColumn(columnLabel));
    }

    @Override
    public boolean getBoolean(String columnLabel) throws SQLException {
        return getBoolean(findColumn(columnLabel));
    }

    @Override
    public byte getByte(String columnLabel) throws SQLException {
        return getByte(findColumn(columnLabel));
    }

    @Override
    public short getShort(String columnLabel) throws SQLException {
        return getShort(findColumn(columnLabel));
    }

    @Override
    public int getInt(String columnLabel) throws SQLException {
        return getInt(findColumn(columnLabel));
    }

    @Override
    public long getLong(String columnLabel) throws SQLException {
        return getLong(findColumn(columnLabel));
    }

    @Override
    public float getFloat(String columnLabel) throws SQLException {
        return getFloat(findColumn(columnLabel));
    }

    @Override
    public double getDouble(String columnLabel) throws SQLException {
        return getDouble(findColumn(columnLabel));
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(String columnLabel, int scale) throws SQLException {
        return getBigDecimal(findColumn(columnLabel), scale);
    }

    @Override
    public byte @Nullable [] getBytes(String columnLabel) throws SQLException {
        return getBytes(findColumn(columnLabel));
    }

    @Override
    public @Nullable Date getDate(String columnLabel) throws SQLException {
        return getDate(findColumn(columnLabel));
    }

    @Override
    public @Nullable Time getTime(String columnLabel) throws SQLException {
        return getTime(findColumn(columnLabel));
    }

    @Override
    public @Nullable Timestamp getTimestamp(String columnLabel) throws SQLException {
        return getTimestamp(findColumn(columnLabel));
    }

    @Override
    public @Nullable InputStream getAsciiStream(String columnLabel) throws SQLException {
        return getAsciiStream(findColumn(columnLabel));
    }

    @Deprecated
    @Override
    public @Nullable InputStream getUnicodeStream(String columnLabel) throws SQLException {
        return getUnicodeStream(findColumn(columnLabel));
    }

    @Override
    public @Nullable InputStream getBinaryStream(String columnLabel) throws SQLException {
        return getBinaryStream(findColumn(columnLabel));
    }

    @Override
    public @Nullable Object getObject(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getObject(position(columnIndex));
    }

    @Override
    public @Nullable Object getObject(String columnLabel) throws SQLException {
        return getObject(findColumn(columnLabel));
    }

    @Override
    public @Nullable Reader getCharacterStream(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getCharacterStream(position(columnIndex));
    }

    @Override
    public @Nullable Reader getCharacterStream(String columnLabel) throws SQLException {
        return getCharacterStream(findColumn(columnLabel));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getBigDecimal(position(columnIndex));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(String columnLabel) throws SQLException {
        return getBigDecimal(findColumn(columnLabel));
    }

    @Override
    public @Nullable Object getObject(int columnIndex, Map<String, Class<?>> map) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getObject(position(columnIndex), map);
    }

    @Override
    public @Nullable Ref getRef(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getRef(position(columnIndex));
    }

    @Override
    public @Nullable Blob getBlob(int columnIndex) throws SQLException {
        ResultSet row = locatorHolder(columnIndex);
        return row == null ? null : row.getBlob(position(columnIndex));
    }

    @Override
    public @Nullable Clob getClob(int columnIndex) throws SQLException {
        ResultSet row = locatorHolder(columnIndex);
        return row == null ? null : row.getClob(position(columnIndex));
    }

    @Override
    public @Nullable Array getArray(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getArray(position(columnIndex));
    }

    @Override
    public @Nullable Object getObject(String columnLabel, Map<String, Class<?>> map) throws SQLException {
        return getObject(findColumn(columnLabel), map);
    }

    @Override
    public @Nullable Ref getRef(String columnLabel) throws SQLException {
        return getRef(findColumn(columnLabel));
    }

    @Override
    public @Nullable Blob getBlob(String columnLabel) throws SQLException {
        return getBlob(findColumn(columnLabel));
    }

    @Override
    public @Nullable Clob getClob(String columnLabel) throws SQLException {
        return getClob(findColumn(columnLabel));
    }

    @Override
    public @Nullable Array getArray(String columnLabel) throws SQLException {
        return getArray(findColumn(columnLabel));
    }

    @Override
    public @Nullable Date getDate(int columnIndex, @Nullable Calendar cal) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getDate(position(columnIndex), cal);
    }

    @Override
    public @Nullable Date getDate(String columnLabel, @Nullable Calendar cal) throws SQLException {
        return getDate(findColumn(columnLabel), cal);
    }

    @Override
    public @Nullable Time getTime(int columnIndex, @Nullable Calendar cal) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getTime(position(columnIndex), cal);
    }

    @Override
    public @Nullable Time getTime(String columnLabel, @Nullable Calendar cal) throws SQLException {
        return getTime(findColumn(columnLabel), cal);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int columnIndex, @Nullable Calendar cal) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getTimestamp(position(columnIndex), cal);
    }

    @Override
    public @Nullable Timestamp getTimestamp(String columnLabel, @Nullable Calendar cal) throws SQLException {
        return getTimestamp(findColumn(columnLabel), cal);
    }

    @Override
    public @Nullable URL getURL(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getURL(position(columnIndex));
    }

    @Override
    public @Nullable URL getURL(String columnLabel) throws SQLException {
        return getURL(findColumn(columnLabel));
    }

    @Override
    public @Nullable RowId getRowId(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getRowId(position(columnIndex));
    }

    @Override
    public @Nullable RowId getRowId(String columnLabel) throws SQLException {
        return getRowId(findColumn(columnLabel));
    }

    @Override
    public @Nullable NClob getNClob(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getNClob(position(columnIndex));
    }

    @Override
    public @Nullable NClob getNClob(String columnLabel) throws SQLException {
        return getNClob(findColumn(columnLabel));
    }

    @Override
    public @Nullable SQLXML getSQLXML(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getSQLXML(position(columnIndex));
    }

    @Override
    public @Nullable SQLXML getSQLXML(String columnLabel) throws SQLException {
        return getSQLXML(findColumn(columnLabel));
    }

    @Override
    public @Nullable String getNString(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getNString(position(columnIndex));
    }

    @Override
    public @Nullable String getNString(String columnLabel) throws SQLException {
        return getNString(findColumn(columnLabel));
    }

    @Override
    public @Nullable Reader getNCharacterStream(int columnIndex) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getNCharacterStream(position(columnIndex));
    }

    @Override
    public @Nullable Reader getNCharacterStream(String columnLabel) throws SQLException {
        return getNCharacterStream(findColumn(columnLabel));
    }

    @Override
    public <T> @Nullable T getObject(int columnIndex, Class<T> type) throws SQLException {
        ResultSet row = holder(columnIndex);
        return row == null ? null : row.getObject(position(columnIndex), type);
    }

    @Override
    public <T> @Nullable T getObject(String columnLabel, Class<T> type) throws SQLException {
        return getObject(findColumn(columnLabel), type);
    }
}
