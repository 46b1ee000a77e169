package io.braid.driver.jdbc.forward;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** Passes every method of {@link ResultSetMetaData} to a delegate. */
public interface ForwardingResultSetMetaData extends ResultSetMetaData, ForwardingWrapper {
    @Override
    ResultSetMetaData delegate() throws SQLException;

    /** Checks the number of a column before the delegate is asked about it. */
    int checked(int column) throws SQLException;

    @Override
    default int getColumnCount() throws SQLException {
        return delegate().getColumnCount();
    }

    @Override
    default boolean isAutoIncrement(int column) throws SQLException {
        return delegate().isAutoIncrement(checked(column));
    }

    @Override
    default boolean isCaseSensitive(int column) throws SQLException {
        return delegate().isCaseSensitive(checked(column));
    }

    @Override
    default boolean isSearchable(int column) throws SQLException {
        return delegate().isSearchable(checked(column));
    }

    @Override
    default boolean isCurrency(int column) throws SQLException {
        return delegate().isCurrency(checked(column));
    }

    @Override
    default int isNullable(int column) throws SQLException {
        return delegate().isNullable(checked(column));
    }

    @Override
    default boolean isSigned(int column) throws SQLException {
        return delegate().isSigned(checked(column));
    }

    @Override
    default int getColumnDisplaySize(int column) throws SQLException {
        return delegate().getColumnDisplaySize(checked(column));
    }

    @Override
    default String getColumnLabel(int column) throws SQLException {
        return delegate().getColumnLabel(checked(column));
    }

    @Override
    default String getColumnName(int column) throws SQLException {
        return delegate().getColumnName(checked(column));
    }

    @Override
    default String getSchemaName(int column) throws SQLException {
        return delegate().getSchemaName(checked(column));
    }

    @Override
    default int getPrecision(int column) throws SQLException {
        return delegate().getPrecision(checked(column));
    }

    @Override
    default int getScale(int column) throws SQLException {
        return delegate().getScale(checked(column));
    }

    @Override
    default String getTableName(int column) throws SQLException {
        return delegate().getTableName(checked(column));
    }

    @Override
    default String getCatalogName(int column) throws SQLException {
        return delegate().getCatalogName(checked(column));
    }

    @Override
    default int getColumnType(int column) throws SQLException {
        return delegate().getColumnType(checked(column));
    }

    @Override
    default String getColumnTypeName(int column) throws SQLException {
        return delegate().getColumnTypeName(checked(column));
    }

    @Override
    default boolean isReadOnly(int column) throws SQLException {
        return delegate().isReadOnly(checked(column));
    }

    @Override
    default boolean isWritable(int column) throws SQLException {
        return delegate().isWritable(checked(column));
    }

    @Override
    default boolean isDefinitelyWritable(int column) throws SQLException {
        return delegate().isDefinitelyWritable(checked(column));
    }

    @Override
    default String getColumnClassName(int column) throws SQLException {
        return delegate().getColumnClassName(checked(column));
    }
}
