package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads the jars as a SQL editor does: in a class loader of their own, which is not the thread's context loader. */
class JarsIT {
    @OnServers
    void braidJarWorksBesideAVendorsJar(Target target) throws Exception {
        try (Database database = people(target);
                URLClassLoader loader = isolated(url(Jars.BRAID), vendorJar(database))) {
            assertWorks(loader, database);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void braidAllJarWorksAlone(Target target) throws Exception {
        try (Database database = people(target);
                URLClassLoader loader = isolated(url(Jars.BRAID_ALL))) {
            assertWorks(loader, database);
        }
    }

    @Test
    void braidJarAloneNamesTheMissingDriver() throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader testLoader = thread.getContextClassLoader();
        try (Database database = Target.POSTGRES.database();
                URLClassLoader loader = isolated(url(Jars.BRAID))) {
            // The tests' own loader has pgjdbc, and Braid would be right to find it there.
            thread.setContextClassLoader(loader);
            assertThatThrownBy(() -> connect(loader, database))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("org.postgresql")
                    .hasMessageNotContaining("password=");
        } finally {
            thread.setContextClassLoader(testLoader);
        }
    }

    @Test
    void braidJarHoldsNoClassOutsideItsOwnPackage() throws IOException {
        List<String> classes = entries(Jars.BRAID).stream()
                .filter(name -> name.endsWith(".class"))
                .map(name -> name.replaceFirst("^META-INF/versions/\\d+/", ""))
                .toList();
        assertThat(classes).filteredOn(name -> !name.startsWith("io/braid/")).isEmpty();
        assertThat(classes).filteredOn(name -> name.contains("mysql/cj/")).isEmpty();
        for (String library : List.of("gson", "hikari", "jsqlparser", "slf4j")) {
            assertThat(classes).as(library).anyMatch(name -> name.startsWith("io/braid/shaded/" + library + "/"));
        }
    }

    @Test
    void bothJarsCarryTheLicenceAndNotice() throws IOException {
        assertThat(entries(Jars.BRAID)).contains("META-INF/LICENSE", "META-INF/NOTICE");
        assertThat(entries(Jars.BRAID_ALL)).contains("META-INF/LICENSE", "META-INF/NOTICE");
    }

    /** ILIKE needs the parser, and the hinted read needs the pool. */
    private static void assertWorks(ClassLoader loader, Database database) throws SQLException {
        try (Connection braid = connect(loader, database)) {
            assertThat(braid.getClass().getClassLoader()).isSameAs(loader);
            assertThat(Sql.rows(braid, "SELECT id FROM people WHERE name ILIKE 'john'"))
                    .containsExactlyInAnyOrder("1", "30");
            try (Statement statement = braid.createStatement()) {
                assertThat(Sql.rows(statement.executeQuery(
                                "SELECT id FROM people WITH ('numPartitions' 3, 'partitionColumn' 'id')")))
                        .containsExactlyInAnyOrder("1", "15", "30");
                assertThat((Throwable) statement.getWarnings())
                        .as("a warning that the hint was not followed")
                        .isNull();
            }
        }
    }

    private static Connection connect(ClassLoader loader, Database database) throws SQLException {
        Driver braid = ServiceLoader.load(Driver.class, loader).stream()
                .filter(provider -> provider.type().getName().equals("io.braid.BraidDriver"))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The jar does not register BraidDriver as a service"))
                .get();
        return braid.connect(database.braidUrl(), new Properties());
    }

    private static Database people(Target target) throws SQLException {
        return target.database(
                "CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20))",
                "INSERT INTO people VALUES (1, 'John'), (15, 'Joan'), (30, 'JOHN')");
    }

    private static URLClassLoader isolated(URL... jars) {
        return new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
    }

    private static URL vendorJar(Database database) throws SQLException {
        Driver vendor = DriverManager.getDriver(database.url());
        return vendor.getClass().getProtectionDomain().getCodeSource().getLocation();
    }

    private static URL url(Path jar) throws IOException {
        return jar.toRealPath().toUri().toURL();
    }

    private static List<String> entries(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return file.stream().map(JarEntry::getName).toList();
        }
    }
}
