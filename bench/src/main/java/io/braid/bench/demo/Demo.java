package io.braid.bench.demo;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Times;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Properties;

/** Runs each {@link Example} through Braid and through the stock driver, and shows the plan and both times. */
public final class Demo {
    private static final String EMBEDDED_URL = "jdbc:h2:mem:demo";

    private static final String SECOND_URL = "jdbc:h2:mem:atlas";

    private Demo() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String url = arguments.length == 0 ? EMBEDDED_URL : arguments[0].replaceFirst("^jdbc:braid:", "jdbc:");
        if (arguments.length > 1 || !url.startsWith("jdbc:")) {
            System.err.println("Usage: ./demo ['jdbc:postgresql://HOST/DATABASE?user=USER&password=PASSWORD']");
            System.exit(2);
        }
        try {
            // Unlike getConnection's, this refusal does not quote the URL and its password.
            DriverManager.getDriver(url);
            run(url);
        } catch (SQLException e) {
            System.err.printf("The demo failed: %s (SQLState %s)%n", e.getMessage(), e.getSQLState());
            System.exit(1);
        }
    }

    private static void run(String url) throws SQLException, IOException, InterruptedException {
        try (Connection stock = DriverManager.getConnection(url);
                Sample sample = new Sample(url);
                Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url), braidProperties(url))) {
            if (!url.equals(EMBEDDED_URL)) {
                removeOnInterrupt(sample);
            }
            String product = stock.getMetaData().getDatabaseProductName();
            System.out.printf("Loading %,d hits and %,d address ranges into %s%n", Sample.HITS, Sample.RANGES, product);
            sample.load(stock);
            for (Example example : Example.over(sample, product)) {
                show(example, braid, stock);
            }
            showAcross(sample, url, stock);
        }
        if (url.equals(EMBEDDED_URL)) {
            FrontDemo.run();
        }
        System.out.println("\nAll rows agree, and the sample is removed.");
        System.out.println("These are single, cold runs on small tables. bench/run measures at full size.");
    }

    /** The ranges come from a second, embedded database; the stock driver joins its own copy of them. */
    private static void showAcross(Sample sample, String url, Connection stock) throws SQLException {
        Properties properties = braidProperties(url);
        properties.setProperty("braid.catalog.atlas.url", SECOND_URL);
        try (Connection second = DriverManager.getConnection(SECOND_URL);
                Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url), properties)) {
            Sample.loadRanges(second, "geo");
            show(Example.across(sample, "atlas.PUBLIC.GEO"), braid, stock);
        }
    }

    private static Properties braidProperties(String url) {
        Properties properties = new Properties();
        if (url.startsWith("jdbc:h2:")) {
            // H2's connections cannot share a snapshot, and nothing writes to the sample while it is read.
            properties.setProperty("braid.snapshot", "none");
        }
        return properties;
    }

    private static void removeOnInterrupt(Sample sample) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                sample.close();
            } catch (SQLException e) {
                System.err.printf("Could not drop %s and %s: %s%n", sample.hits(), sample.geo(), e.getMessage());
            }
        }));
    }

    private static void show(Example example, Connection braid, Connection stock) throws SQLException {
        System.out.printf("%n%s%n%n  %s%n%n", example.title(), example.sql());
        try (Statement statement = braid.createStatement();
                ResultSet plan = statement.executeQuery("EXPLAIN FORMATTED " + example.sql())) {
            while (plan.next()) {
                System.out.println("  " + plan.getString(1));
            }
        }
        System.out.println();
        Checksum actual = time("Braid", braid, example.sql());
        Checksum expected = time("Stock driver", stock, example.stockSql());
        if (!example.stockSql().equals(example.sql())) {
            System.out.println("  The stock driver ran: " + example.stockSql());
        }
        if (!actual.equals(expected)) {
            throw new IllegalStateException("Braid's rows differ from the stock driver's");
        }
    }

    private static Checksum time(String driver, Connection connection, String sql) throws SQLException {
        System.out.printf("  %-13s", driver);
        System.out.flush();
        try (Statement statement = connection.createStatement()) {
            Measurement lap = new AnyQuery(sql).read(statement);
            System.out.printf("%,8d rows in %s%n", lap.checksum().rows(), Times.format(lap.total()));
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                System.out.println("  Warning: " + warning.getMessage());
            }
            return lap.checksum();
        }
    }
}
