package io.braid.rewriter.golden;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.dialect.duckdb.DuckDbRenderer;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.query.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQL that each kind of source is sent, and what is left to compute, for the inputs that MeaningIT runs on real servers. */
class FederationTest {
    private static final Path INPUTS = Path.of("../it-tests/src/test/resources/federate");
    private static final List<String> SOURCES = List.of("postgres", "mysql", "Oracle", "H2");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "values | SELECT q.* FROM (SELECT %s AS v, count(*) FROM {t} GROUP BY 1) q, {one}",
                "conditions | SELECT id FROM {t}, {one} WHERE %s",
                "statements | %s"
            })
    void writesTheRecordedSql(String name, String template) throws IOException {
        StringJoiner actual = new StringJoiner("\n\n", "", "\n");
        for (String line : Files.readAllLines(INPUTS.resolve(name + ".txt"))) {
            String statement = template.replace("%s", line)
                    .replace("{t}", "other.s.t")
                    .replace("{u}", "t")
                    .replace("{one}", "one");
            actual.add(line + "\n----\n" + GoldenFile.outcome(FederationTest::plans, SOURCES, statement));
        }
        GoldenFile.compare("federation-" + name + ".txt", actual.toString());
    }

    @Test
    void splitsAsRecorded() throws IOException {
        GoldenFile.check("federation.txt", FederationTest::plans);
    }

    /** The plan with each source as the catalog {@code other}. A line is shown once, under the first source that has it. */
    private static List<String> plans(List<String> sources, String statement) throws SQLException {
        Set<String> seen = new HashSet<>(Set.of("== Physical Plan ==", "Federate duckdb", "== Kept in DuckDB =="));
        List<String> lines = new ArrayList<>();
        for (String source : sources) {
            FakeCatalog own = new FakeCatalog(null, Dialects.named("postgres"));
            Catalogs catalogs =
                    new FakeCatalogs(own, new FakeCatalog("other", Dialects.named(source)), Meaning.OF_THE_TREE);
            Query query = Query.of(statement, own.dialect(), false, true);
            LocalPlan federation =
                    LocalPlan.of(Binder.bind(query, catalogs).query(), new DuckDbRenderer(), new PushdownPolicy());
            FederationPrinter printer = new FederationPrinter();
            List<String> plan = printer.lines(federation, FederationPrinter.Values.SHOWN);
            assertThat(printer.lines(federation, FederationPrinter.Values.SHOWN))
                    .as("the plan, printed again")
                    .isEqualTo(plan);
            plan.stream()
                    .filter(line -> !line.startsWith("+- Scan") && seen.add(line))
                    .forEach(line -> lines.add(source + ": " + line.strip()));
        }
        return lines;
    }
}
