package io.braid.rewriter.golden;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.dialect.duckdb.DuckDbRenderer;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.bind.Binder;
import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.split.Federation;
import io.braid.rewriter.federation.split.PushdownPolicy;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQL that each kind of source is sent, and what is left to compute, for the inputs that MeaningIT runs on real servers. */
class FederationTest {
    private static final Path INPUTS = Path.of("../it-tests/src/test/resources/federate");
    private static final List<String> SOURCES = List.of("postgres", "mysql", "Oracle", "H2");
    private static final List<Catalog.Column> COLUMNS = List.of(
            column("id", Type.INTEGER),
            column("i", Type.INTEGER),
            column("j", Type.of(Type.Kind.SMALLINT)),
            column("b", Type.BIGINT),
            column("n", Type.numeric(8, 2)),
            column("f", Type.DOUBLE),
            column("s", Type.of(Type.Kind.VARCHAR, 20)),
            column("c", Type.of(Type.Kind.CHAR, 4)),
            column("d", Type.DATE),
            column("ts", Type.TIMESTAMP),
            column("yes", Type.BOOLEAN));
    private static final List<Catalog.Column> ODD_COLUMNS = List.of(
            column("id", Type.INTEGER),
            column("r", Type.of(Type.Kind.REAL)),
            column("z", Type.TIMESTAMPTZ),
            column("clock", Type.of(Type.Kind.TIME)),
            column("u", Type.of(Type.Kind.UUID)),
            column("raw", Type.of(Type.Kind.BINARY)),
            column("mood", Type.enumeration("mood", List.of("sad", "glad"))),
            column("doc", Type.opaque("json")),
            column("body", Type.TEXT));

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
            Catalogs catalogs = new FakeCatalogs(own, new FakeCatalog("other", Dialects.named(source)));
            Query query = Query.of(statement, own.dialect, false, true);
            Federation federation =
                    Federation.of(Binder.bind(query, catalogs).query(), new DuckDbRenderer(), new PushdownPolicy());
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

    private static Catalog.Column column(String name, Type type) {
        return new Catalog.Column(name, type, "{0}");
    }

    private record FakeCatalogs(Catalog own, Catalog other) implements Catalogs {
        @Override
        public Catalog get(Identifier name) {
            return name == null ? own : other;
        }

        @Override
        public Expr.Constant parameter(int number) {
            return Constants.of(5);
        }

        @Override
        public Clock clock() {
            return Clock.fixed(Instant.parse("2026-12-31T12:00:00Z"), ZoneOffset.UTC);
        }

        @Override
        public ZoneId zone() {
            return ZoneId.of("Europe/Berlin");
        }
    }

    private record FakeCatalog(String name, Dialect dialect) implements Catalog {
        @Override
        public Optional<Estimate> estimate(Sql query) throws Declined {
            FakeMetadata source = new FakeMetadata(dialect, List.of());
            return source.hasEstimates() ? source.estimate(query) : Optional.empty();
        }

        @Override
        public TableMetadata table(Name name) {
            return new FakeMetadata(dialect, List.of()).table(name);
        }

        @Override
        public List<Column> columns(String table, Predicate<String> mentioned) {
            return table.contains("one")
                    ? List.of(column("zero", Type.INTEGER))
                    : table.contains("odd") ? ODD_COLUMNS : COLUMNS;
        }

        @Override
        public boolean hasUnicodeCase() {
            return true;
        }
    }
}
