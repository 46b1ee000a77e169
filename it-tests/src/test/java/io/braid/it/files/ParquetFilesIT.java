package io.braid.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Target;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parquet files whose types differ, their folders, and the types that only they have. */
class ParquetFilesIT {
    @TempDir
    private Path folder;

    private FileCatalog files;

    @BeforeEach
    void open() throws SQLException {
        files = new FileCatalog(
                folder,
                Target.POSTGRES,
                "CREATE TABLE own (id uuid, tags text[], seen timestamp)",
                "INSERT INTO own VALUES ('a0000000-0000-0000-0000-00000000000b', '{x,\"y, z\"}', '2025-01-02 03:04:05')");
    }

    @AfterEach
    void close() throws SQLException {
        files.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.25::DECIMAL(9, 2)       | 0.004375::DECIMAL(9, 6)      | 1.250000;0.004375
            123456789::INT            | 2.5::FLOAT                   | 123456789;2.5
            5::BIGINT                 | 2.5::DOUBLE                  | 5;2.5
            -1::BIGINT                | 18446744073709551615::UBIGINT | -1;18446744073709551615
            7::SMALLINT               | 0.5::DECIMAL(2, 1)           | 7.0;0.5
            1::DECIMAL(38, 0)         | 0.5::DECIMAL(38, 2)          | 1.00;0.50
            DATE '2025-01-02'         | TIMESTAMP_NS '2025-01-02 03:04:05' | 2025-01-02 00:00:00;2025-01-02 03:04:05
            [1]::INT[]                | [3000000000]                 | {1};{3000000000}
            {a: 1}                    | {b: 'x'}                     | {"a": 1};{"b": "x"}
            """)
    void typesThatDifferAreWidened(String first, String second, String rows) throws Exception {
        files.parquet("t/a.parquet", "SELECT 1 AS id, " + first + " AS v");
        files.parquet("t/b.parquet", "SELECT " + second + " AS V, 2 AS id");

        assertThat(files.rows("SELECT v FROM ~t ORDER BY id")).containsExactly(rows.split(";", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            9007199254740993          | 2.5::DOUBLE
            0.1::DECIMAL(9, 2)        | 2.5::DOUBLE
            1e37::DECIMAL(38, 0)      | 0.5::DECIMAL(38, 2)
            10                        | '9'
            true                      | 2
            TIMESTAMP '2025-01-02'    | TIMESTAMPTZ '2025-01-02'
            [1]                       | ['a']
            """)
    void orElseOnlyThatColumnIsRefused(String first, String second) throws Exception {
        files.parquet("t/a.parquet", "SELECT 1 AS id, " + first + " AS v");
        files.parquet("t/b.parquet", "SELECT 2 AS id, " + second + " AS v");

        assertThatThrownBy(() -> files.rows("SELECT v FROM ~t"))
                .hasMessageContainingAll("column v", "a.parquet", "t.textColumns=v");
        assertThat(files.rows("SELECT sum(id) FROM ~t")).containsExactly("3");
        assertThat(files.rows("SELECT count(v || 'x') FROM ~t", "t.textColumns=v"))
                .containsExactly("2");
    }

    @Test
    void foldersInsideTheTableGiveColumns() throws Exception {
        files.parquet("t.parquet/day=2025-01-02/town=St%20Ives+/zip=01234/part-0", "SELECT 1 AS n");
        files.parquet(
                "t.parquet/day=__HIVE_DEFAULT_PARTITION__/town=Ely/_part.parquet", "SELECT 2 AS n, 'stored' AS town");
        files.parquet("t.parquet/_temporary/0/part-9.parquet", "SELECT 9 AS n");
        files.write("t.parquet/.part-0.crc", "x");

        assertThat(files.rows("SELECT n, day + 1, town, zip FROM ~t ORDER BY 1"))
                .containsExactly("1|2025-01-03|St Ives+|01234", "2|\\N|stored|\\N");
        assertThat(files.warnings()).contains("_temporary");
        assertThat(files.rows("SELECT n FROM ~\"t.parquet\" WHERE day = '2025-01-02'"))
                .containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource({
        "t/b.orc, b.orc",
        "t/b.csv, b.csv",
        "t/b.parquet, b.parquet",
        "t/metadata/v1.metadata.json, Iceberg",
        "t/.hoodie/x, Hudi",
        "_delta_log/0.json, Delta"
    })
    void noOtherDataIsPassedOver(String other, String named) throws Exception {
        files.parquet("t/a.parquet", "SELECT 1 AS n");
        files.write(other, "n\n2\n");

        assertThatThrownBy(() -> files.rows("SELECT count(*) FROM ~t")).hasMessageContaining(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT t.n FROM ~t JOIN own USING (id)                                | 1
            SELECT t.n FROM ~t WHERE id > '9fffffff-0000-0000-0000-000000000000'  | 1
            SELECT t.n FROM ~t JOIN own USING (tags)                              | 1
            SELECT t.n FROM ~t JOIN own USING (seen)                              | 1
            SELECT tags[3], cardinality(tags) FROM ~t WHERE n = 2                 | a"\\¦4
            SELECT sum(x) FROM ~t, unnest(sizes) x                                | 4.50
            SELECT count(*) FROM ~t GROUP BY place, counts, tags, id ORDER BY 1 LIMIT 1 | 1
            SELECT n FROM ~t WHERE place ->> 'town' = 'Ely' AND (counts ->> 'k')::int = 5 | 1
            SELECT nested -> 0 ->> 'a' FROM ~t WHERE n = 1                        | 7
            SELECT seen FROM ~t WHERE n = 2                                       | 1969-12-31 23:59:59.999999
            SELECT concat(pg_typeof(id), pg_typeof(tags), pg_typeof(place)) FROM ~t LIMIT 1 | uuidtext[]jsonb
            """)
    void itsOwnTypesCanBeFilteredGroupedAndJoined(String query, String row) throws Exception {
        writeEveryType();

        assertThat(files.rows(query)).containsExactly(row.replace('¦', '|'));
    }

    @Test
    void onMysqlListsAndStructsAreJson() throws Exception {
        writeEveryType();
        try (FileCatalog mysql = new FileCatalog(folder, Target.MYSQL)) {
            assertThat(
                            mysql.rows(
                                    "SELECT n, JSON_LENGTH(tags), JSON_VALUE(place, '$.town') FROM ~t WHERE id = 'a0000000-0000-0000-0000-00000000000b'"))
                    .containsExactly("1|2|Ely");
        }
    }

    @Test
    void nanosecondsAreCutOnlyIfNoTwoTimesBecomeOne() throws Exception {
        files.parquet("t.parquet", "SELECT TIMESTAMP_NS '2025-01-02 23:59:59.999999999' AS seen");
        assertThat(files.rows("SELECT seen::date FROM ~t")).containsExactly("2025-01-02");
        assertThat(files.warnings()).contains("cut to microseconds");

        files.parquet(
                "two.parquet",
                "SELECT unnest(['2025-01-02 00:00:00.000000001', '2025-01-02 00:00:00.000000002'])::TIMESTAMP_NS AS seen");
        assertThatThrownBy(() -> files.rows("SELECT count(DISTINCT seen) FROM ~two"))
                .hasMessageContainingAll("nanoseconds", "textColumns");
        assertThat(files.rows("SELECT max(seen) FROM ~two", "textColumns=seen"))
                .containsExactly("2025-01-02 00:00:00.000000002");
    }

    private void writeEveryType() throws Exception {
        files.parquet("t.parquet", """
                SELECT 1 AS n, 'a0000000-0000-0000-0000-00000000000b'::UUID AS id, ['x', 'y, z'] AS tags, [1.25, 3.25] AS sizes, {town: 'Ely'} AS place,
                    MAP {'k': 5} AS counts, [{a: 7}] AS nested, TIMESTAMP_NS '2025-01-02 03:04:05' AS seen
                UNION ALL SELECT 2, '00000000-0000-0000-0000-000000000001', ['NULL', NULL, 'a"\\', ''], [], NULL, NULL, NULL, TIMESTAMP_NS '1969-12-31 23:59:59.999999999'""");
    }
}
