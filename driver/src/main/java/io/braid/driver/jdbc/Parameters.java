package io.braid.driver.jdbc;

import io.braid.driver.jdbc.forward.ParameterSetters;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.sql.SqlState;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The parameters that a program has set, kept so that they can be set again on the statements that Braid sends. */
final class Parameters implements RemoteQuery.Bindings {
    private final @Nullable Object[] values;
    private final ParameterSetters.@Nullable Setter[] setters;
    private final BitSet converted;

    Parameters(int count) {
        this(new Object[count], new ParameterSetters.Setter[count], new BitSet());
    }

    private Parameters(@Nullable Object[] values, ParameterSetters.@Nullable Setter[] setters, BitSet converted) {
        this.converted = converted;
        this.values = values;
        this.setters = setters;
    }

    void set(int number, @Nullable Object value, ParameterSetters.Setter setter) {
        if (number >= 1 && number <= values.length) {
            values[number - 1] = value;
            setters[number - 1] = setter;
            converted.clear(number);
        }
    }

    void noteConverted(int number) {
        converted.set(number);
    }

    @Override
    public boolean isConverted(int number) {
        return converted.get(number);
    }

    void clear() {
        Arrays.fill(values, null);
        Arrays.fill(setters, null);
    }

    @Nullable
    String whyNotRepeatable() {
        for (int i = 0; i < values.length; i++) {
            if (setters[i] == null) {
                return "parameter " + (i + 1) + " is not set";
            }
            if (!isPlainValue(values[i])) {
                return "parameter " + (i + 1) + " is a stream or an object that may be read only once";
            }
        }
        return null;
    }

    @Override
    public void requireAllSet() throws SQLException {
        int unset = Arrays.asList(setters).indexOf(null);
        if (unset >= 0) {
            throw new SQLException("Parameter " + (unset + 1) + " is not set.", SqlState.PARAMETER_NOT_SET.code());
        }
    }

    @Override
    public RemoteQuery.Bindings frozen() {
        return new Parameters(values.clone(), setters.clone(), (BitSet) converted.clone());
    }

    @Override
    public boolean isPrepared() {
        return true;
    }

    @Override
    public void bind(int number, PreparedStatement target, int index) throws SQLException {
        ParameterSetters.Setter setter = setters[number - 1];
        if (setter != null) {
            setter.apply(target, index);
        }
    }

    @Override
    public @Nullable Object value(int number) {
        return values[number - 1];
    }

    static boolean isPlainValue(@Nullable Object value) {
        return value == null
                || value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Character
                || value instanceof byte[]
                || value instanceof java.util.Date
                || value instanceof TemporalAccessor
                || value instanceof UUID;
    }
}
