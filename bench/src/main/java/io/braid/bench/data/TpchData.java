package io.braid.bench.data;

import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Server;
import io.braid.testkit.Tpch;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** TPC-H at scale factor 1: whole in PostgreSQL, and in MySQL the tables that some split puts there. */
public final class TpchData {
    private static final String DATABASE = "braid_bench_tpch";

    private TpchData() {}

    /** The database stays on its server, for the next run to reuse. */
    public static JdbcUrl on(Server server) throws SQLException, IOException {
        JdbcUrl url = server.url().withDatabase(DATABASE);
        if (Dataset.exists(server, DATABASE) && Loader.hasFinished(url)) {
            return url;
        }
        System.err.println("  loading TPC-H into " + server.engine());
        server.dropDatabase(DATABASE);
        try (Connection connection = server.createDatabase(DATABASE).connect();
                Statement statement = connection.createStatement()) {
            Set<String> inMysql = Stream.of(Tpch.Split.values())
                    .flatMap(split -> split.inMysql().stream())
                    .collect(Collectors.toSet());
            Tpch.load(server.engine(), connection, server.engine() == Engine.POSTGRES ? Tpch.TABLES : inMysql, 1);
            statement.execute("CREATE TABLE " + Loader.FINISHED + " (unused INT)");
        }
        return url;
    }
}
