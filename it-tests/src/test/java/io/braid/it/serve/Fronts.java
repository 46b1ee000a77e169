package io.braid.it.serve;

import io.braid.it.Database;
import io.braid.it.Jars;
import io.braid.it.Program;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Libpq;
import java.io.IOException;
import java.util.List;

/** Starts fronts, and runs PostgreSQL's own clients. */
public final class Fronts {
    private Fronts() {}

    public static Front before(Database database, String... options) throws IOException, InterruptedException {
        return new Front(java("-Xmx512m"), JdbcUrl.parse(database.url()), options);
    }

    static List<String> java(String heap) {
        return List.of(
                heap,
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Jars.BRAID_ALL.toAbsolutePath().toString());
    }

    /** Runs a script, with unaligned rows and no headings. */
    static Program psql(JdbcUrl url, String script) throws Exception {
        return Program.run(Libpq.command("psql", "-X", "-A", "-t", "-f", "-"), Libpq.environment(url), script);
    }
}
