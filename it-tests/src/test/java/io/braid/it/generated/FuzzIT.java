package io.braid.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.BraidDriver;
import io.braid.driver.config.BraidUrl;
import io.braid.driver.config.Config;
import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.sql.Declined;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Any text gives a plan, a forward or an {@link SQLException}, and never a failure of Braid's own. */
@PropertyDefaults(edgeCases = EdgeCasesMode.NONE)
class FuzzIT {
    private static final int TEXTS_PER_TRY = 12;
    private static final List<String> PIECES = List.of("""
            ( ) ( ) [ ] { } , , . .. ; ' '' " "" ` \\ $ $$ $a$ $1 ? ?? @ @@ # // /* */ /*+ /*! -- - + * / % :: := || = < >= <> N' E' q'[ r' '''
            0 1e 1.2.3 0x 99999999999999999999 1e999999 -1 'a' '%' 'numPartitions' 'lowerBound' 'fetchSize' '2025-13-45' é 😀 x y a b id s x.id y.*
            SELECT FROM WHERE WITH AS ON USING JOIN LEFT NATURAL AND OR NOT IN IS NULL BETWEEN LIKE ILIKE ESCAPE CASE WHEN THEN END ORDER GROUP BY
            HAVING LIMIT OFFSET FETCH TOP UNION ALL DISTINCT EXISTS OVER FILTER INTERVAL DATE CAST EXPLAIN FORMATTED count( sum( extract( substring( round(
            """.split("\\s+", -1));
    private static final List<String> URL_PIECES = List.of("""
            ? & & ; = = % %2 %41 %00 + : // / @ . braid. BRAID.parallelism braid.table. braid.catalog. braid.memoryLimit braid.snapshot braid.enabled
            t .url .numPartitions .lowerBound .upperBound jdbc: jdbc:braid: h2:mem: 0 -1 9999999999999 1e999999999 1.5GB true é 😀 $1 \\ 2025-02-30
            """.split("\\s+", -1));
    private static final List<Dialect> DIALECTS = Stream.of(
                    "PostgreSQL",
                    "MySQL",
                    "H2",
                    "Microsoft SQL Server",
                    "Oracle",
                    "Snowflake",
                    "Google BigQuery",
                    "SparkSQL")
            .map(name -> Dialect.of(new Product(name, "15.0", "")))
            .toList();

    private static Database postgres;
    private static Database mysql;
    private static List<Connection> connections;

    @BeforeContainer
    static void connect() throws SQLException {
        postgres = HostileTables.on(Target.POSTGRES, true);
        mysql = HostileTables.on(Target.MYSQL, true);
        connections = List.of(
                postgres.braid("braid.threshold", "0", "braid.catalog.my.url", mysql.url()),
                mysql.braid("braid.threshold", "0", "braid.snapshot", "lock"));
    }

    @AfterContainer
    static void drop() throws SQLException {
        postgres.close();
        mysql.close();
    }

    /** Queries with a few tokens put in, taken out or replaced; and pieces in any order. */
    @Provide
    Arbitrary<List<String>> texts() {
        Arbitrary<String> damaged =
                Combinators.combine(Grammar.queries(), Arbitraries.randoms()).as(FuzzIT::damage);
        return Arbitraries.oneOf(damaged, damaged, damaged, joined(PIECES, Arbitraries.of("", " ", " ", "\n")))
                .list()
                .ofMinSize(1)
                .ofMaxSize(TEXTS_PER_TRY);
    }

    @Provide
    Arbitrary<List<String>> urls() {
        return joined(URL_PIECES, Arbitraries.just("")).list().ofMinSize(1).ofMaxSize(10 * TEXTS_PER_TRY);
    }

    @Property(seed = "1")
    void everyDialectReadsAnyTextAndChangesOnlyItsOwnSyntax(
            @ForAll("texts") List<String> texts, @ForAll boolean prepared) {
        for (String text : texts) {
            for (Dialect dialect : DIALECTS) {
                try {
                    Query query = Query.of(text, dialect, dialect.backslashEscapes(), prepared);
                    if (query.hints().isEmpty() && query.ilikes().isEmpty() && query.explain() == Query.Explain.NO) {
                        assertThat(query.text()).isEqualTo(text);
                    }
                    query.tree();
                } catch (SQLException | Declined refused) {
                    assertThat(refused.getMessage()).isNotBlank();
                }
            }
        }
    }

    @Property(seed = "2")
    void anyTextIsPlannedOrRefused(@ForAll("texts") List<String> texts) {
        for (String text : texts) {
            assertPlans(connections.get(0), text);
            assertPlans(connections.get(0), text.replace(" a x", " my." + mysql.name() + ".a x"));
            assertPlans(connections.get(1), text);
        }
    }

    /** No connection is made, as the text could name any host. */
    @Property(seed = "3")
    void anyUrlIsReadOrRefused(@ForAll("urls") List<String> urls) {
        for (String rest : urls) {
            String url = "jdbc:braid:h2:mem:" + rest;
            assertThat(new BraidDriver().getPropertyInfo(url, null)).isNotEmpty();
            try {
                BraidUrl parsed = BraidUrl.parse(url);
                Config.read(parsed, null);
                assertThat(parsed.vendorUrl()).startsWith("jdbc:h2:mem:").doesNotContainPattern("(?i)[?&;]braid\\.");
            } catch (SQLException refused) {
                assertThat(refused.getSQLState()).isEqualTo("22023");
            }
        }
    }

    private static void assertPlans(Connection braid, String text) {
        try {
            assertThat(Sql.explain(braid, text)).as(text).contains("== Physical Plan ==");
        } catch (SQLException refused) {
            assertThat(refused.getSQLState())
                    .as("%s%n%s", text, refused)
                    .isNotEqualTo("XX000")
                    .doesNotStartWith("08");
        } catch (RuntimeException e) {
            throw new AssertionError(text, e);
        }
    }

    private static Arbitrary<String> joined(List<String> pieces, Arbitrary<String> separator) {
        return Combinators.combine(Arbitraries.of(pieces), separator)
                .as(String::concat)
                .list()
                .ofMinSize(1)
                .ofMaxSize(14)
                .map(all -> String.join("", all));
    }

    private static String damage(String query, Random random) {
        List<String> tokens =
                new ArrayList<>(List.of(query.replaceAll("[«»‹›]", "").split("(?<=[ (])|(?=[),])", -1)));
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int at = random.nextInt(tokens.size());
            String piece = PIECES.get(random.nextInt(PIECES.size())) + " ";
            switch (random.nextInt(3)) {
                case 0 -> tokens.add(at, piece);
                case 1 -> tokens.set(at, piece);
                default -> tokens.remove(at);
            }
        }
        return String.join("", tokens);
    }
}
