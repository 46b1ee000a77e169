package io.braid.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.braid.BraidDataSource;
import io.braid.VendorUrlDriver;
import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import net.sf.jasperreports.engine.JRPrintText;
import net.sf.jasperreports.engine.JasperCompileManager;
import net.sf.jasperreports.engine.JasperFillManager;
import net.sf.jasperreports.engine.JasperPrint;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.io.TempDir;

/** Libraries that take a URL, a driver class or a {@code DataSource}. */
class LibrariesIT {
    @Entity(name = "Ticket")
    @Table(name = "tickets")
    static class Ticket {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Version
        int version;

        String title;
        LocalDate due;
    }

    @OnBothServers
    void jasperReportsFillsAReportOverARangeJoin(Target target) throws Exception {
        try (Database database = Shop.on(target);
                PlanLog log = PlanLog.open()) {
            JasperPrint report = JasperFillManager.fillReport(
                    JasperCompileManager.compileReport(getClass().getResourceAsStream("/clients/grades.jrxml")),
                    new HashMap<>(Map.of("least", 10)),
                    database.braid());
            assertThat(report.getPages().get(0).getElements())
                    .map(element -> ((JRPrintText) element).getFullText())
                    .containsExactly("grade 0", "9000", "grade 1", "8991");
            assertThat(log.last()).contains("\nRewrite ");
        }
    }

    @OnBothServers
    void hibernateMakesItsTablesAndKeepsItsEntities(Target target) throws Exception {
        target.assumeStockDriverListsKeywords();
        try (Database database = Shop.on(target);
                PlanLog log = PlanLog.open();
                SessionFactory factory = new Configuration()
                        .addAnnotatedClass(Ticket.class)
                        .setProperty("jakarta.persistence.jdbc.url", database.braidUrl() + "&braid.threshold=0")
                        .setProperty("hibernate.hbm2ddl.auto", "update")
                        .buildSessionFactory()) {
            factory.inTransaction(session -> IntStream.range(0, 30).forEach(i -> {
                Ticket ticket = new Ticket();
                ticket.title = "Ticket " + i;
                ticket.due = LocalDate.of(2025, 1, 1).plusDays(i);
                session.persist(ticket);
            }));
            // Each row is changed while the streamed result is still open.
            factory.inTransaction(session -> session.createSelectionQuery("FROM Ticket WHERE due > :day", Ticket.class)
                    .setParameter("day", LocalDate.of(2025, 1, 28))
                    .getResultStream()
                    .forEach(ticket -> {
                        ticket.title += " is late";
                        session.flush();
                    }));
            assertThat(log.records()).anyMatch(plan -> plan.getMessage().matches("(?s).*\nScan .*tickets.*"));
            assertThat(Sql.rows(database.stock(), "SELECT title, version FROM tickets WHERE version > 0 ORDER BY id"))
                    .containsExactly("Ticket 28 is late|1", "Ticket 29 is late|1");

            List<Object[]> grades =
                    factory.fromSession(session -> session.createNativeQuery(Shop.ORDERS_PER_GRADE, Object[].class)
                            .list());
            assertThat(grades).containsExactly(new Object[] {"grade 0", 9000L}, new Object[] {"grade 1", 9000L});
            assertThat(log.last()).contains("\nRewrite ");
        }
    }

    /** The hint would be a syntax error to the stock driver. */
    @OnBothServers
    void flywayMigratesByDriverClassAndByDataSource(Target target, @TempDir Path migrations) throws Exception {
        Files.writeString(
                migrations.resolve("V1__make.sql"),
                "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2);");
        try (Database database = target.database()) {
            Flyway byClass = Flyway.configure()
                    .driver(VendorUrlDriver.class.getName())
                    .dataSource(database.url(), null, null)
                    .locations("filesystem:" + migrations)
                    .load();
            Files.writeString(
                    migrations.resolve("V2__copy.sql"), "CREATE TABLE u AS SELECT * FROM t WITH ('fetchSize' 1);");
            assertThat(byClass.migrate().migrationsExecuted).isEqualTo(2);

            Files.writeString(
                    migrations.resolve("V3__more.sql"), "INSERT INTO u SELECT id + 2 FROM t WITH ('fetchSize' 1);");
            BraidDataSource source = new BraidDataSource();
            source.setUrl(database.braidUrl());
            Flyway bySource = Flyway.configure()
                    .dataSource(source)
                    .locations("filesystem:" + migrations)
                    .load();
            assertThat(bySource.migrate().migrationsExecuted).isEqualTo(1);
            assertThat(Sql.rows(database.stock(), "SELECT sum(id) FROM u")).containsExactly("10");
        }
    }

    /** Borrowers leave results open, which the pool closes for them. */
    @OnBothServers
    void hikariPoolsBraidsConnections(Target target) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(6);
        HikariConfig config = new HikariConfig();
        config.setMaximumPoolSize(3);
        try (Database database = Shop.on(target);
                PlanLog log = PlanLog.open()) {
            config.setJdbcUrl(database.braidUrl() + "&braid.threshold=0&braid.snapshot=lock&braid.memoryLimit=1MB");
            try (HikariDataSource pool = new HikariDataSource(config)) {
                Callable<Integer> borrow = () -> {
                    try (Connection connection = pool.getConnection()) {
                        connection
                                .createStatement()
                                .executeQuery("SELECT * FROM orders")
                                .next();
                        return Sql.rows(connection, "SELECT id FROM orders").size();
                    }
                };
                for (Future<Integer> rows : threads.invokeAll(Collections.nCopies(18, borrow))) {
                    assertThat(rows.get()).isEqualTo(Shop.ORDERS);
                }
                assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            }
            assertThat(log.records())
                    .anyMatch(plan -> plan.getMessage()
                            .matches(target.splitsUnasked() ? "(?s).*Partitions: \\d.*" : "(?s).*\nScan .*"));
            Activity activity = new Activity(target, database);
            Eventually.soon(() -> assertThat(activity.connected()).isEmpty());
        } finally {
            threads.shutdown();
        }
    }
}
