package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files in {@code cases}, or with {@code -Dcase=TEXT} those that have it in their name. */
class CasesIT {
    @ParameterizedTest(name = "{argumentSetName}")
    @MethodSource("cases")
    void givesItsRowsByItsPlan(Case example, Target target) throws SQLException {
        Target.assumePostgres(example.oldestPostgres());
        assumeFalse(example.needsMariadb() && Target.hasOracleMysql(), "It takes MariaDB");
        if (!example.namesCatalogs()) {
            checkOneSource(example, target);
            return;
        }
        try (Database database = target.database(example.setup().toArray(String[]::new))) {
            try (Database other = target.choose(Target.MYSQL, Target.POSTGRES)
                    .database(example.otherSetup().toArray(String[]::new))) {
                Database mysql = target.choose(other, database);
                List<String> properties = new ArrayList<>(example.propertyPairs());
                properties.addAll(List.of(
                        "braid.catalog.pg.url",
                        target.choose(database, other).url(),
                        "braid.catalog.my.url",
                        mysql.url()));
                String query = example.query().replace("my.cases.", "my." + mysql.name() + ".");
                Connection braid = database.braid(properties.toArray(String[]::new));
                Sql.execute(braid, example.session().toArray(String[]::new));
                check(example, braid, query, mysql);
                checkOtherWays(example, target, database, properties, query);
            }
        }
    }

    private static void checkOneSource(Case example, Target target) throws SQLException {
        boolean needsOther = example.setup().stream().anyMatch(sql -> sql.contains("cases_other"));
        try (Database database = target.database();
                Database other = needsOther ? target.database() : null) {
            UnaryOperator<String> named = sql -> needsOther
                    ? sql.replace("cases_other", other.name()).replace("cases.", database.name() + ".")
                    : sql;
            database.execute(example.setup().stream().map(named).toArray(String[]::new));
            Connection braid = database.braid(example.propertyPairs().toArray(String[]::new));
            Sql.execute(braid, example.session().stream().map(named).toArray(String[]::new));
            check(example, braid, named.apply(example.query()), database);
        }
    }

    private static void check(Case example, Connection braid, String query, Database shownAsCases) throws SQLException {
        // A write cannot be analysed.
        String plan = (query.contains(" RETURNING ") ? Sql.explain(braid, query) : Sql.explainAnalyze(braid, query))
                .replace(shownAsCases.name(), "cases");
        String context = "%s: %s%n%s%n".formatted(example.name(), example.about(), plan);
        checkRows(example, Sql.rows(braid, query), context);
        checkPlan(example, plan, context);
    }

    /** A case across databases gives its rows in a read-only session too. Joined locally or from H2, it gives them or is refused. */
    private static void checkOtherWays(
            Case example, Target target, Database database, List<String> properties, String query) throws SQLException {
        for (String joinAt : List.of("server", "local")) {
            Connection braid = database.braid(
                    Stream.concat(properties.stream(), Stream.of("braid.joinAt", joinAt, "braid.threshold", "0"))
                            .toArray(String[]::new));
            Sql.execute(braid, example.session().toArray(String[]::new));
            Sql.execute(
                    braid,
                    target.choose("SET default_transaction_read_only = on", "SET SESSION TRANSACTION READ ONLY"));
            checkUnlessRefused(example, braid, query, joinAt.equals("local"));
        }
        if (target == Target.POSTGRES && example.session().isEmpty() && query.contains("pg.public.")) {
            try (Database h2 = Target.H2.database()) {
                checkUnlessRefused(example, h2.braid(properties.toArray(String[]::new)), query, true);
            }
        }
    }

    private static void checkUnlessRefused(Case example, Connection braid, String query, boolean mayRefuse)
            throws SQLException {
        try {
            checkRows(
                    example,
                    Sql.rows(braid, query),
                    example.name() + " on " + braid.getMetaData().getDatabaseProductName());
        } catch (SQLFeatureNotSupportedException | SQLSyntaxErrorException | SQLDataException refusal) {
            if (!mayRefuse) {
                throw refusal;
            }
        }
    }

    private static void checkRows(Case example, List<String> rows, String context) {
        if (example.ordered()) {
            assertThat(rows).as(() -> context).containsExactlyElementsOf(example.rows());
        } else {
            assertThat(rows).as(() -> context).containsExactlyInAnyOrderElementsOf(example.rows());
        }
    }

    private static void checkPlan(Case example, String plan, String context) {
        assertThat(example.plan()).as(() -> context + "Add a '-- plan' section").isNotEmpty();
        for (String line : example.plan()) {
            if (line.startsWith("!")) {
                assertThat(plan)
                        .as(() -> context)
                        .doesNotContain(line.substring(1).strip());
            } else {
                assertThat(plan).as(() -> context).contains(line.strip());
            }
        }
    }

    static List<Arguments> cases() throws IOException, URISyntaxException {
        String wanted = System.getProperty("case", "");
        List<Arguments> runs = new ArrayList<>();
        try (Stream<Path> files =
                Files.list(Path.of(CasesIT.class.getResource("/cases").toURI()))) {
            for (Path file : files.sorted().toList()) {
                Case example = Case.read(file);
                if (example.name().contains(wanted)) {
                    for (Target target : example.targets()) {
                        runs.add(argumentSet(example.name() + " on " + target, example, target));
                    }
                }
            }
        }
        return runs;
    }
}
