package io.braid.bench.demo;

import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.PsqlShell;
import io.braid.bench.measure.Times;
import io.braid.testkit.Engine;
import io.braid.testkit.Front;
import io.braid.testkit.Server;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Runs the range join in psql, on a PostgreSQL of its own: directly, and through {@code serve}. */
final class FrontDemo {
    private FrontDemo() {}

    static void run() throws SQLException, IOException, InterruptedException {
        System.out.printf("%nThe same for a tool that has no JDBC%n%n");
        try (Server server = Engine.POSTGRES.localServer();
                Connection stock = server.url().connect();
                Sample sample = new Sample(server.url().text());
                Front front = new Front(
                        List.of(
                                "-jar",
                                Path.of("driver/target/braid-all.jar")
                                        .toAbsolutePath()
                                        .toString()),
                        server.url());
                PsqlShell served = new PsqlShell(front.url());
                PsqlShell direct = new PsqlShell(server.url())) {
            sample.load(stock);
            String sql = "SELECT g.country, COUNT(*) FROM " + sample.hits() + " h JOIN " + sample.geo()
                    + " g ON h.ip BETWEEN g.ipstart AND g.ipend WHERE h.id <= 50000 GROUP BY g.country";
            System.out.printf(
                    "  java -jar braid-all.jar serve -u %s %s%n%n", server.url().parameter("user"), server.url());
            System.out.printf("%s%n  %s%n%n", front.log().indent(2), sql);
            if (!time("psql, through Braid", served, sql).equals(time("psql, directly", direct, sql))) {
                throw new IllegalStateException("Braid's rows differ from the server's");
            }
        } catch (FileNotFoundException notInstalled) {
            System.out.println("  This part is left out, as " + notInstalled.getMessage());
        }
    }

    private static Checksum time(String route, PsqlShell psql, String sql) throws IOException {
        Measurement lap = psql.run(sql);
        System.out.printf("  %-20s%,4d rows in %s%n", route, lap.checksum().rows(), Times.format(lap.total()));
        return lap.checksum();
    }
}
