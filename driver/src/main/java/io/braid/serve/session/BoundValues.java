package io.braid.serve.session;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.RemoteQuery;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgArray;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.PGobject;

/** A portal's parameters, as the engine takes a program's. Each goes to a server as its text, with the type that the own server has given it. */
final class BoundValues implements RemoteQuery.Bindings {
    private static final Pattern PLAIN_INTEGER = Pattern.compile("-?\\d{1,18}");
    private static final Set<Integer> LISTS =
            Set.of(Oid.INT2_ARRAY, Oid.INT4_ARRAY, Oid.INT8_ARRAY, Oid.TEXT_ARRAY, Oid.VARCHAR_ARRAY);

    private final List<Parameter> parameters;

    /** {@code value} is what the planner may take it for; if it {@code isOnlyText}, the planner asks the server. */
    private record Parameter(
            @Nullable PGobject typed, @Nullable Object value, boolean isOnlyText) {}

    private BoundValues(List<Parameter> parameters) {
        this.parameters = parameters;
    }

    /** For a statement that is only described. */
    static BoundValues unset(int count) {
        return new BoundValues(Collections.nCopies(count, new Parameter(null, null, false)));
    }

    /** {@code numbers} picks from the types and the texts, counting from 1. The connection must be lent. */
    static BoundValues of(
            List<Integer> numbers, List<Integer> types, List<@Nullable String> texts, PgConnection connection)
            throws SQLException {
        List<Parameter> parameters = new ArrayList<>();
        for (int number : numbers) {
            int type = types.get(number - 1);
            String text = texts.get(number - 1);
            PGobject typed = new PGobject();
            typed.setType(requireNonNull(connection.getTypeInfo().getPGType(type)));
            typed.setValue(text);
            Object plain = text == null ? null : plain(type, text, connection);
            parameters.add(new Parameter(typed, plain == null ? text : plain, plain == null && text != null));
        }
        return new BoundValues(parameters);
    }

    @Override
    public boolean isPrepared() {
        return !parameters.isEmpty();
    }

    @Override
    public void bind(int number, PreparedStatement target, int index) throws SQLException {
        PGobject typed = parameters.get(number - 1).typed;
        if (typed != null) {
            target.setObject(index, typed);
        }
    }

    @Override
    public @Nullable Object value(int number) {
        return parameters.get(number - 1).value;
    }

    @Override
    public boolean isConverted(int number) {
        return parameters.get(number - 1).isOnlyText;
    }

    private static @Nullable Object plain(int type, String text, PgConnection connection) throws SQLException {
        if (type == Oid.TEXT || type == Oid.VARCHAR) {
            return text;
        }
        if (type == Oid.INT8 && PLAIN_INTEGER.matcher(text).matches()) {
            return Long.valueOf(text);
        }
        if ((type == Oid.INT4 || type == Oid.INT2)
                && PLAIN_INTEGER.matcher(text).matches()) {
            return Integer.valueOf(text);
        }
        return LISTS.contains(type) && text.startsWith("{") ? new PgArray(connection, type, text) : null;
    }
}
