package io.braid.driver.spi;

import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.Comments;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** SQL, with the means to bind the user's parameters to it, and the user's comments that go around whatever is sent for it. */
public record RemoteQuery(Sql sql, Bindings bindings, Comments comments) {
    public RemoteQuery(Sql sql, Bindings bindings) {
        this(sql, bindings, Comments.NONE);
    }

    /** The same query inside another text. */
    public RemoteQuery within(String template) {
        return new RemoteQuery(Sql.format(template, sql), bindings, comments);
    }

    /** What is sent. */
    public String text() {
        return comments.addTo(sql).text();
    }

    /** The parameters of the user's statement. */
    public interface Bindings {
        /** For a plain statement, in which {@code ?} is not a parameter. */
        Bindings NONE = new Values(List.of());

        boolean isPrepared();

        /** Throws unless the program has set every parameter. */
        default void requireAllSet() throws SQLException {}

        /** The parameters as they are now, whatever the program sets later. */
        default Bindings frozen() {
            return this;
        }

        /** Sets a parameter of {@code target} as the user set the one with this number. */
        void bind(int number, PreparedStatement target, int index) throws SQLException;

        @Nullable
        Object value(int number);

        /** Whether it was set with a target type, so that the driver may send another value than {@link #value}. */
        default boolean isConverted(int number) {
            return false;
        }

        /** Readies a statement before its parameters are set. */
        default void configure(PreparedStatement target) throws SQLException {}
    }

    private record Values(List<String> values) implements Bindings {
        @Override
        public boolean isPrepared() {
            return !values.isEmpty();
        }

        @Override
        public void bind(int number, PreparedStatement target, int index) throws SQLException {
            target.setString(index, value(number));
        }

        @Override
        public String value(int number) {
            return values.get(number - 1);
        }
    }

    /** A query of Braid's own, with text for its parameters. */
    public static RemoteQuery of(String sql, List<String> values) {
        return new RemoteQuery(
                new Sql(sql, IntStream.rangeClosed(1, values.size()).boxed().toList()), new Values(values));
    }

    /** A forward-only statement with the parameters set, for {@link #execute}. */
    public Statement open(Connection connection) throws SQLException {
        return open(connection, ResultSet.TYPE_FORWARD_ONLY);
    }

    public Statement open(Connection connection, int resultSetType) throws SQLException {
        return bindings.isPrepared()
                ? prepare(connection, resultSetType)
                : connection.createStatement(resultSetType, ResultSet.CONCUR_READ_ONLY);
    }

    public ResultSet executeQuery(Statement statement) throws SQLException {
        return bindings.isPrepared() ? ((PreparedStatement) statement).executeQuery() : statement.executeQuery(text());
    }

    public boolean execute(Statement statement) throws SQLException {
        return bindings.isPrepared() ? ((PreparedStatement) statement).execute() : statement.execute(text());
    }

    public PreparedStatement prepare(Connection connection, int resultSetType) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(text(), resultSetType, ResultSet.CONCUR_READ_ONLY);
        try {
            bindTo(statement);
            return statement;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, statement);
            throw e;
        }
    }

    public void bindTo(PreparedStatement statement) throws SQLException {
        bindings.configure(statement);
        for (int i = 0; i < sql.parameters().size(); i++) {
            bindings.bind(sql.parameters().get(i), statement, i + 1);
        }
    }
}
