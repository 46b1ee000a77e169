package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A folder of files as a catalog. */
class FoldersIT {
    @TempDir
    private Path root;

    @ParameterizedTest
    @CsvSource({"POSTGRES, auto", "POSTGRES, local", "MYSQL, auto", "MARIADB, server"})
    void filesJoinWithTablesAndWithEachOther(Target target, String joinAt) throws Exception {
        Path folder = sample();
        try (TwoDatabases two = TwoDatabases.create(target)) {
            Connection braid = two.braid("braid.catalog.files.url", "file:" + folder + "/", "braid.joinAt", joinAt);
            String join =
                    "SELECT o.id, t.zip, t.goal FROM orders o JOIN files.main.targets t ON t.person = o.person WHERE t.goal > 10 ORDER BY 1";
            assertThat(Sql.rows(braid, join)).containsExactly("2|00501|20.50", "3|10115|30.00");
            assertThat(Sql.explain(braid, join)).containsPattern("Remote: .*targets.* WHERE .*goal");
            assertThat(Sql.rows(
                            braid,
                            "select p.name, sum(v.n) from FILES.main.Visits v join crm.people p on p.id = v.person where v.year = ? and p.id < 3 group by p.name order by 2",
                            2025))
                    .containsExactly("secret 1|10", "secret 2|20");
            assertThat(Sql.rows(
                            braid,
                            "SELECT count(*) FROM files.bands b JOIN files.targets t ON t.goal BETWEEN b.lo AND b.hi"))
                    .containsExactly("2");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES", "MYSQL"})
    void aFileIsAskedForTheAggregatesThatMeanTheSameThere(Target target) throws Exception {
        List<String> rows = IntStream.range(0, 3_000)
                .mapToObj(i -> "%d,'%s',%d.25,'2025-01-%02d'"
                        .formatted(i % 7, List.of("a", "A", "B", "é").get(i % 4), i - 100, 1 + i % 28))
                .toList();
        Files.writeString(
                root.resolve("t.csv"), "k,s,n,d\n" + String.join("\n", rows).replace("'", ""));
        try (Database own = target.database(
                "CREATE TABLE t (k bigint, s varchar(5), n decimal(18, 2), d date)",
                "INSERT INTO t VALUES (" + String.join("), (", rows) + ")")) {
            Connection braid = own.braid("braid.catalog.files.url", "file:" + root);
            for (String query : List.of(
                    "SELECT k, count(*), sum(n), avg(n), max(d) FROM %s GROUP BY k HAVING min(n) < -96 ORDER BY 1",
                    "SELECT lower(s), count(*), sum(k) FROM %s GROUP BY s ORDER BY 2, 3",
                    "SELECT lower(min(s)), lower(max(s)), count(DISTINCT s), count(DISTINCT d) FROM %s",
                    "SELECT count(*), sum(n), min(d) FROM %s WHERE k > 7",
                    "SELECT d, sum(DISTINCT k) FROM %s GROUP BY d ORDER BY 1 LIMIT 3")) {
                assertThat(Sql.rows(braid, query.formatted("files.main.t")))
                        .as(query)
                        .isEqualTo(Sql.rows(own.stock(), query.formatted("t")));
            }
            assertThat(Sql.explain(braid, "SELECT k, sum(n) FROM files.main.t GROUP BY k"))
                    .containsPattern("Remote: .*sum\\(.*GROUP BY");
        }
    }

    @Test
    void filesAreListedWithTheirColumns() throws Exception {
        Path folder = sample();
        Files.writeString(folder.resolve("broken.parquet"), "no Parquet");
        Files.writeString(folder.resolve("notes.txt"), "a,b");
        try (Database own = Target.POSTGRES.database()) {
            Connection braid =
                    own.braid("braid.catalog.files.url", folder.toUri().toString());
            DatabaseMetaData metaData = braid.getMetaData();
            assertThat(Sql.rows(metaData.getCatalogs())).contains("files");
            assertThat(Sql.rows(metaData.getSchemas("files", null))).containsExactly("main|files");
            assertThat(column(metaData.getTables("files", "main", "%", new String[] {"TABLE"}), "TABLE_NAME"))
                    .containsExactly("bands", "broken", "targets", "visits");
            assertThat(column(metaData.getColumns("files", "main", "%", null), "COLUMN_NAME"))
                    .containsExactly("lo", "hi", "person", "zip", "goal", "person", "n", "year");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT * FROM files.main.broken"))
                    .hasMessageContaining("broken.parquet");
        }
    }

    @Test
    void aFileThatChangesIsReadAnew() throws Exception {
        Path folder = sample();
        try (Database own = Target.POSTGRES.database()) {
            Connection braid = own.braid("braid.catalog.files.url", "file:" + folder);
            for (int run = 0; run < 4; run++) {
                assertThat(Sql.rows(braid, "SELECT * FROM files.main.targets WHERE person = 1"))
                        .containsExactly("1|01234|5.00");
            }
            Files.writeString(folder.resolve("targets.csv"), "goal,person\n0.125,1\n");
            assertThat(Sql.rows(braid, "SELECT * FROM files.main.targets WHERE person = 1"))
                    .containsExactly("0.125|1");
            Files.delete(folder.resolve("targets.csv"));
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT * FROM files.main.targets WHERE person = 1"))
                    .hasMessageContaining("no table targets")
                    .hasMessageContaining("bands, visits");
        }
    }

    @Test
    void nothingOutsideTheFolderIsReadAndNothingIsWritten() throws Exception {
        Path folder = sample();
        Path secret = Files.writeString(root.resolve("secret.csv"), "word\nhidden\n");
        Files.createSymbolicLink(folder.resolve("link.csv"), secret);
        try (Database own = Target.POSTGRES.database()) {
            Connection braid = own.braid("braid.catalog.files.url", "file:" + folder);
            for (String sql : List.of(
                    "SELECT * FROM files.main.link",
                    "SELECT * FROM files.main.\"../secret\"",
                    "SELECT * FROM files.main.\"" + secret + "\"",
                    "SELECT * FROM files.main.read_csv('" + secret + "')",
                    "SELECT (SELECT word FROM read_csv('" + secret + "')) FROM files.main.targets",
                    "DELETE FROM files.main.targets",
                    "INSERT INTO files.main.targets VALUES (9, '9', 9)")) {
                assertThatThrownBy(() -> Sql.execute(braid, sql), sql)
                        .isInstanceOf(SQLException.class)
                        .hasMessageNotContaining("hidden");
            }
            assertThat(Sql.rows(braid, "SELECT count(*) FROM files.main.targets"))
                    .containsExactly("3");
        }
    }

    @Test
    void aMissingFolderIsNamed() throws Exception {
        try (Database own = Target.POSTGRES.database()) {
            assertThatThrownBy(() -> Sql.rows(
                            own.braid("braid.catalog.files.url", "file:" + root.resolve("gone")),
                            "SELECT * FROM files.main.t"))
                    .hasMessageContaining("There is no folder")
                    .hasMessageContaining("gone");
        }
    }

    static List<String> column(ResultSet listing, String name) throws SQLException {
        List<String> values = new ArrayList<>();
        while (listing.next()) {
            values.add(listing.getString(name));
        }
        return values;
    }

    private Path sample() throws Exception {
        Path folder = Files.createDirectory(root.resolve("my files [1]"));
        Files.writeString(folder.resolve("targets.csv"), "person,zip,goal\n1,01234,5\n2,00501,20.50\n3,10115,30\n");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            Sql.execute(
                    duckDb,
                    "COPY (SELECT 0 AS lo, 25 AS hi) TO '" + folder.resolve("bands.parquet") + "'",
                    "COPY (SELECT p AS person, 10 * p AS n, y AS year FROM range(1, 100) a(p), range(2024, 2026) b(y)) TO '"
                            + folder.resolve("visits") + "' (FORMAT parquet, PARTITION_BY year)");
        }
        return folder;
    }
}
