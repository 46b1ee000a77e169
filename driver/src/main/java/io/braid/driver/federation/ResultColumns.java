package io.braid.driver.federation;

import io.braid.driver.support.RowSets;
import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.sql.rowset.RowSetMetaDataImpl;

/** The metadata of a federated result, with PostgreSQL's type names and pgjdbc's classes. */
@SuppressWarnings("serial")
final class ResultColumns extends RowSetMetaDataImpl {
    private final List<String> classNames;

    private ResultColumns(List<RowSets.Heading> columns, List<String> classNames) throws SQLException {
        this.classNames = classNames;
        RowSets.describe(this, columns);
        for (int i = 1; i <= columns.size(); i++) {
            setSigned(i, classNames.get(i - 1).matches(".*(Integer|Long|Decimal|Float|Double)"));
            setCaseSensitive(i, classNames.get(i - 1).equals(String.class.getName()));
        }
    }

    static ResultColumns of(Binder.Bound bound) throws SQLException {
        List<Type> types = bound.query().types();
        return new ResultColumns(
                IntStream.range(0, types.size())
                        .mapToObj(i -> {
                            Type type = types.get(i);
                            int precision;
                            if (type.floats()) {
                                precision = 0;
                            } else {
                                precision = type.precision() == 0 ? Integer.MAX_VALUE : type.precision();
                            }
                            return new RowSets.Heading(
                                    bound.labels().get(i),
                                    type.kind().jdbcType(),
                                    type.name(),
                                    precision,
                                    type.floats() ? 0 : type.scale());
                        })
                        .toList(),
                types.stream().map(type -> classOf(type).getName()).toList());
    }

    /** For metadata that must outlive its connection. */
    static ResultColumns copyOf(ResultSetMetaData source) throws SQLException {
        List<RowSets.Heading> columns = new ArrayList<>();
        List<String> classNames = new ArrayList<>();
        for (int i = 1; i <= source.getColumnCount(); i++) {
            columns.add(new RowSets.Heading(
                    source.getColumnLabel(i),
                    source.getColumnType(i),
                    source.getColumnTypeName(i),
                    Math.max(0, source.getPrecision(i)),
                    Math.max(0, source.getScale(i))));
            classNames.add(source.getColumnClassName(i));
        }
        return new ResultColumns(columns, classNames);
    }

    static Class<?> classOf(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.class;
            case SMALLINT, INTEGER -> Integer.class;
            case BIGINT -> Long.class;
            case NUMERIC -> BigDecimal.class;
            case REAL -> Float.class;
            case DOUBLE -> Double.class;
            case DATE -> Date.class;
            case TIMESTAMP, TIMESTAMPTZ -> Timestamp.class;
            case TIME -> Time.class;
            case BINARY -> byte[].class;
            case UUID -> UUID.class;
            case CHAR, VARCHAR, TEXT, ENUM, OPAQUE, UNKNOWN, INTERVAL -> String.class;
        };
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        getColumnType(column);
        return classNames.get(column - 1);
    }

    @Override
    public boolean isReadOnly(int column) {
        return true;
    }

    @Override
    public boolean isWritable(int column) {
        return false;
    }

    @Override
    public boolean isDefinitelyWritable(int column) {
        return false;
    }
}
