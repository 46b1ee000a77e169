package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The ways in which a scan of {@link Orders} is read in the background. Each has little memory, so that it must wait. */
public enum Way {
    /** On the user's connection. */
    STREAMED,
    /** The same with a parameter, which on PostgreSQL takes a cursor. */
    PREPARED,
    /** By readers. */
    PARTITIONED;

    public static final int READERS = 3;

    public Connection connect(Database database) throws SQLException {
        return this == PARTITIONED
                ? database.braid(
                        "braid.memoryLimit", "1MB", "braid.table.orders.numPartitions", String.valueOf(READERS))
                : database.braid("braid.memoryLimit", "1MB", "braid.threshold", "0", "braid.parallelism", "1");
    }

    /** Readies a query that ends in a {@code WHERE} clause. */
    public Scan prepare(Connection connection, String sql) throws SQLException {
        if (this != PREPARED) {
            return new Scan(this, connection.createStatement(), sql);
        }
        PreparedStatement statement = connection.prepareStatement(sql + " AND note <> ?");
        statement.setString(1, "no such note");
        return new Scan(this, statement, sql);
    }

    public record Scan(Way way, Statement statement, String sql) {
        /** Runs the query, and checks that it is read this way. */
        public ResultSet execute() throws SQLException {
            try (PlanLog log = PlanLog.open()) {
                ResultSet result =
                        way == PREPARED ? ((PreparedStatement) statement).executeQuery() : statement.executeQuery(sql);
                assertThat(log.last()).contains(way == PARTITIONED ? "Partitions: " + READERS : "\nScan ");
                return result;
            }
        }
    }

    static Stream<Arguments> onEachServer() {
        return Stream.of(Target.POSTGRES, Target.MYSQL, Target.MARIADB)
                .flatMap(target -> Stream.of(values()).map(way -> Arguments.of(target, way)));
    }
}
