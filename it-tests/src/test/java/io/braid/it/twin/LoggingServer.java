package io.braid.it.twin;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Engine;
import io.braid.testkit.Server;
import java.sql.Connection;
import java.sql.SQLException;

/** A MySQL-family server that keeps what a production one does: a binary log with GTIDs, and statements in {@code performance_schema}. */
final class LoggingServer {
    private static Server server;

    private LoggingServer() {}

    /** For PostgreSQL, the run's usual server will do. */
    static synchronized Database database(Target target, String... setup) throws Exception {
        if (target == Target.POSTGRES) {
            return target.database(setup);
        }
        assumeFalse("docker".equals(System.getenv("BRAID_TEST_SERVERS")), "It needs the server's programs");
        if (server == null) {
            server = Engine.MYSQL.localServer(
                    "--log-bin",
                    "--sync-binlog=0",
                    "--log-bin-trust-function-creators",
                    "--loose-gtid-mode=ON",
                    "--loose-enforce-gtid-consistency=ON",
                    "--loose-sql-generate-invisible-primary-key=ON",
                    "--performance-schema=ON",
                    "--performance-schema-consumer-events-statements-current=ON",
                    "--performance-schema-consumer-events-statements-history-long=ON");
        }
        return target.databaseOn(server, setup);
    }

    /** How many transactions the server has logged. */
    static long transactions(Connection connection) throws SQLException {
        String position = Sql.rows(
                        connection, "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('gtid_executed', 'gtid_binlog_pos')")
                .get(0);
        return position.endsWith("|") ? 0 : Long.parseLong(position.replaceAll("(?s).*\\D", ""));
    }
}
