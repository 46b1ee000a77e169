package io.braid.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks {@code braid.jar}, in which the libraries have been moved under {@code io.braid.shaded}. */
class ModuleBordersIT {
    private static final DescribedPredicate<JavaClass> DRIVER = resideInAnyPackage("io.braid", "io.braid.driver..");
    private static final DescribedPredicate<JavaClass> CONNECTORS = resideInAPackage("io.braid.driver.connector.*");

    private static final Set<String> TOKEN_READS = Set.of(
            "kind", "is", "isAny", "isSequence", "isName", "mentions", "find", "skip", "split", "inside", "lowerText");

    private static JavaClasses braid;

    @BeforeAll
    static void importJar() throws IOException {
        try (JarFile jar = new JarFile(Jars.BRAID.toFile())) {
            braid = new ClassFileImporter()
                    .withImportOption(location -> !location.contains("/io/braid/shaded/"))
                    .importJar(jar);
        }
    }

    @Test
    void onlyTheDriverTouchesConnections() {
        assertOnly(
                DRIVER,
                assignableTo(Connection.class).or(assignableTo(Statement.class)).or(assignableTo(ResultSet.class)));
    }

    @Test
    void theRewriterDoesNotKnowTheDriver() {
        assertOnly(DRIVER, DRIVER);
    }

    @Test
    void onlyTheDriverPoolsConnections() {
        assertOnly(DRIVER, resideInAPackage("io.braid.shaded.hikari.."));
    }

    @Test
    void onlyTheConnectorsUseVendorClasses() {
        assertOnly(
                CONNECTORS,
                resideInAnyPackage(
                        "org.postgresql..",
                        "com.mysql..",
                        "org.mariadb..",
                        "org.h2..",
                        "net.snowflake..",
                        "org.duckdb.."));
    }

    @Test
    void onlyTheParserKnowsJSqlParser() {
        assertOnly(resideInAPackage("io.braid.rewriter.sql.parser"), resideInAPackage("io.braid.shaded.jsqlparser.."));
    }

    /** All other code reads the tree, or asks {@code sql} what a text mentions. */
    @Test
    void onlyTheListedClassesReadTokens() {
        Stream<String> readers = braid.that(not(resideInAPackage("io.braid.rewriter.sql.."))).stream()
                .filter(type -> type.getCodeUnitAccessesFromSelf().stream().anyMatch(ModuleBordersIT::readsTokens))
                .map(type -> type.getName().replaceAll(".*\\.|\\$.*", ""))
                .distinct();

        assertThat(readers)
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                // The fast path and hints.
                                "Oversized Query ResultSize Traits",
                                // The kind of a statement, and what it does to the session.
                                "Diagnostics Effect MySqlGate NextTransaction Router SessionState WrittenTables",
                                // A catalog's name.
                                "CatalogNames RuntimeCatalog SavedViews ShortNames TableQueries")
                        .flatMap(group -> Stream.of(group.split(" ")))
                        .toList());
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.braid.(**)").should().beFreeOfCycles().check(braid);
    }

    @ParameterizedTest
    @CsvSource({
        "postgres, postgres|pgjdbc",
        "mysql, mysql|mariadb",
        "duckdb, duckdb",
        "sqlite, sqlite",
        "warehouse, warehouse|snowflake|redshift|databricks|bigquery|oracle|teradata"
    })
    void aDatabaseIsNamedOnlyInItsOwnFolders(String folder, String names) {
        DescribedPredicate<JavaClass> home =
                resideInAnyPackage("io.braid.rewriter.dialect." + folder, "io.braid.driver.connector." + folder);
        Pattern name = Pattern.compile("(?i)" + names);

        assertOnly(home, home);
        assertThat(braid.that(not(home)).stream()
                        .flatMap(type -> Stream.concat(
                                Stream.of(type.getName()),
                                type.getMembers().stream().map(JavaMember::getFullName))))
                .isNotEmpty()
                .noneMatch(name.asPredicate());
    }

    private static boolean readsTokens(JavaCodeUnitAccess<?> call) {
        boolean readsOneText = call.getName().equals("text")
                && !call.getTarget().getRawParameterTypes().isEmpty();
        return call.getTargetOwner().getName().equals("io.braid.rewriter.sql.lexer.Span")
                && (readsOneText || TOKEN_READS.contains(call.getName()));
    }

    /** The rule must also fail for the rightful users. Otherwise a renamed package would switch it off unnoticed. */
    private static void assertOnly(DescribedPredicate<JavaClass> users, DescribedPredicate<JavaClass> used) {
        neverUse(not(users), used).check(braid);
        assertThat(neverUse(users, used).evaluate(braid).hasViolation())
                .as("some classes that %s use classes that %s", users, used)
                .isTrue();
    }

    private static ArchRule neverUse(DescribedPredicate<JavaClass> users, DescribedPredicate<JavaClass> used) {
        return noClasses().that(users).should().dependOnClassesThat(used);
    }
}
