package io.braid.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** CSV as people save it gives the clean file's rows, or an error that names the file and the cause. */
class CsvFilesIT {
    private static final String CLEAN =
            "id,name,zip,price,sold\n1,Zoë,01234,1234.50,2025-12-31\n2,\"a, \"\"b\"\"\",99999,-0.25,2025-01-02\n";

    @TempDir
    private Path folder;

    static Stream<String> sameRows() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.strip(),
                CLEAN.replace("\n", "\n\n"),
                CLEAN.replace("\n", "\n,,,,\n"),
                CLEAN.replace("\n", ",,\n"),
                "Sales of 2025\n" + CLEAN,
                "Sales of 2025,,,,\n,,,,\n" + CLEAN,
                CLEAN.replace("id,name,zip", " ID , Name,zip "),
                CLEAN.replace("1234.50", "\"1,234.50\""),
                CLEAN.replace("1234.50", "\"1\u202F234,50\"").replace("-0.25", "\"-0,25\""),
                CLEAN.replace("2025-12-31", "31 Dec 2025").replace("2025-01-02", "\"January 2, 2025\""),
                CLEAN.replace("2025-12-31", "12/31/2025").replace("2025-01-02", "1/2/2025"),
                "id\tname\tzip\tprice\tsold\n1\tZoë\t01234\t1234.50\t2025-12-31\n2\t\"a, \"\"b\"\"\"\t99999\t-0.25\t2025-01-02\n",
                "\uFEFFUmsatz\r\nid;name;zip;price;sold\r\n1;Zoë;01234;1.234,50;31.12.2025\r\n;;;;\r\n2;\"a, \"\"b\"\"\";99999;-0,25;02.01.2025\r\n");
    }

    @ParameterizedTest
    @MethodSource
    void sameRows(String csv) throws Exception {
        assertThat(read(csv.getBytes(StandardCharsets.UTF_8), "id + 1, name, zip, price * 2, sold + 1"))
                .containsExactly("2|Zoë|01234|2469.00|2026-01-01", "3|a, \"b\"|99999|-0.50|2025-01-03");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
        a,b/1,01.02.2025/2,x                        | 1,01.02.2025/2,x
        a,b/1,12345678901234567890123/2,1           | 1,12345678901234567890123/2,1
        a,b/1,0.1234567890123456789/2,              | 1,0.1234567890123456789/2,\\N
        a,b/1,+4930123/2,12E34                      | 1,+4930123/2,12E34
        a,a/#1,x/2,y                                | #1,x/2,y
        a/x/y                                       | x/y
        """)
    void noValueIsChanged(String csv, String rows) throws Exception {
        assertThat(read(csv.replace('/', '\n').getBytes(StandardCharsets.UTF_8), "*"))
                .containsExactly(rows.replace(',', '|').split("/", -1));
    }

    @Test
    void aTypeHoldsTheLastRowToo() throws Exception {
        String csv = IntStream.rangeClosed(1, 50_000)
                .mapToObj(i -> i + "," + i)
                .collect(Collectors.joining("\n", "a,b\n", "\n0.5,007\n"));
        assertThat(read(csv.getBytes(StandardCharsets.UTF_8), "*"))
                .hasSize(50_001)
                .contains("0.5|007", "7.0|7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
        a,b~1,01/02/2025~2,03/04/2025 | its day or its month
        a;b~1;1.234~2;5.678           | thousands
        a,b~1,Zoë                     | UTF-8
        a,b~1,2~3,4,5~6,7             | field
        ''                            | empty
        """)
    void whatIsInDoubtIsAnError(String csv, String cause) {
        assertThatThrownBy(() -> read(csv.replace('~', '\n').getBytes(StandardCharsets.ISO_8859_1), "*"))
                .hasMessageContaining("sales.csv")
                .hasMessageContaining(cause);
    }

    private List<String> read(byte[] csv, String items) throws Exception {
        Files.write(folder.resolve("sales.csv"), csv);
        try (Database own = Target.POSTGRES.database()) {
            return Sql.rows(
                    own.braid("braid.catalog.files.url", "file:" + folder),
                    "SELECT " + items + " FROM files.main.sales ORDER BY 1");
        }
    }
}
