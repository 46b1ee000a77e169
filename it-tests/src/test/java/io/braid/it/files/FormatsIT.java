package io.braid.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are packed, encoded, JSON or workbooks, and folders of them. */
class FormatsIT {
    @TempDir
    private Path folder;

    private FileCatalog files;

    @BeforeEach
    void open() throws SQLException {
        files = new FileCatalog(folder, Target.POSTGRES);
    }

    @AfterEach
    void close() throws SQLException {
        files.close();
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, true, ''",
        "UTF-16LE, true, ''",
        "UTF-16BE, true, encoding=windows-1252",
        "UTF-32LE, true, ''",
        "UTF-16LE, false, encoding=UTF-16LE",
        "windows-1252, false, t.encoding=cp1252"
    })
    void aMarkOrTheOptionTellsTheEncoding(String encoding, boolean isMarked, String option) throws Exception {
        files.write(
                "t.csv",
                ((isMarked ? "\uFEFF" : "") + "name,price\r\nZoë,5 €\r\n").getBytes(Charset.forName(encoding)));

        assertThat(files.rows("SELECT name, price + 1 FROM ~t", option)).containsExactly("Zoë|6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "windows-1252"})
    void anEncodingIsNeverGuessed(String encoding) throws Exception {
        files.write(
                "t.csv",
                (encoding.startsWith("UTF") ? "a,b\nx,5\n" : "a,b\né,5\n").getBytes(Charset.forName(encoding)));

        assertThatThrownBy(() -> files.rows("SELECT * FROM ~t")).hasMessageContainingAll("t.csv", "t.encoding=");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "t.CSV.GZ|a,n¶x,1¶y,2",
                "t.csv.gz|Title¶a;n¶x;$1¶y;$2",
                "t.tsv.gz|a,b\tn¶x,y\t1¶z,w\t2",
                "t.ndjson.gz|{\"n\":1}¶{\"n\":2}"
            })
    void aPackedFileIsItsText(String name, String text) throws Exception {
        files.write(name, packed(text.replace('¶', '\n').getBytes(StandardCharsets.UTF_8)));

        assertThat(files.rows("SELECT sum(n) FROM ~t")).containsExactly("3");
    }

    @Test
    void aPackedFileThatIsCutShortIsAnError() throws Exception {
        byte[] whole = packed(IntStream.range(0, 50_000)
                .mapToObj(n -> n + "\n")
                .collect(Collectors.joining("", "n\n", ""))
                .getBytes(StandardCharsets.UTF_8));
        files.write("t.csv.gz", Arrays.copyOf(whole, whole.length / 2));

        assertThatThrownBy(() -> files.rows("SELECT count(*) FROM ~t"))
                .hasMessageContainingAll("t.csv.gz", "cut short");
    }

    @Test
    void theKeysOfJsonLinesAreColumns() throws Exception {
        files.write("t.jsonl", """
                {"id": 12345678901234567890, "zip": "10115", "note": "", "at": "2025-01-02T03:04:05", "tags": ["a", 1.10], "ok": true}

                {"note": null, "id": 1.5, "zip": "01234", "tags": "none", "more": {"x": {"y": 2}}, "ratio": 1e-3}
                """);

        assertThat(files.rows(
                        "SELECT id + 1, zip || 'x', note, t.at::date, tags, ok, more -> 'x' ->> 'y', ratio FROM ~t"))
                .containsExactly(
                        "12345678901234567891.0|10115x||2025-01-02|[\"a\", 1.10]|t|\\N|\\N",
                        "2.5|01234x|\\N|\\N|\"none\"|\\N|2|0.001");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"n\": 2", "[2]", "{\"n\": 2} {\"n\": 3}", "{n: 2}", "{\"n\": 2, \"n\": 3}"})
    void aLineThatIsNoObjectIsNamed(String line) throws Exception {
        files.write("t.jsonl", "{\"n\": 1}\n" + line + "\n");

        assertThatThrownBy(() -> files.rows("SELECT * FROM ~t")).hasMessageContaining("t.jsonl, line 2");
    }

    @Test
    void aSheetsCellsKeepTheirStoredTypes() throws Exception {
        try (OutputStream out = Files.newOutputStream(folder.resolve("book.xlsx"));
                Workbook book = new Workbook(out, "test", null)) {
            Worksheet sheet = book.newWorksheet("Orders");
            sheet.value(0, 1, "Orders of May");
            List<String> labels = List.of("zip", "amount", "share", "day", "paid", "clock", "ok");
            IntStream.range(0, labels.size()).forEach(i -> sheet.value(2, i + 1, labels.get(i)));
            for (int row = 3; row < 5; row++) {
                sheet.value(row, 1, row == 3 ? "10115" : "99999");
                sheet.value(row, 2, row == 3 ? 0.1 + 0.2 : 1.234);
                sheet.style(row, 2).format("#,##0.00 \"days\";[Red]-#,##0.00").set();
                sheet.value(row, 3, 0.125);
                sheet.style(row, 3).format("0.0%").set();
                sheet.value(row, 4, 45_656 + row);
                sheet.style(row, 4).format("d/m/yy").set();
                sheet.value(row, 5, 45_656.5 + row);
                sheet.style(row, 5).format("[$-409]m/d/yy\\ h:mm\\ AM/PM;@").set();
                sheet.value(row, 6, row / 8.0);
                sheet.style(row, 6).format("h:mm").set();
                sheet.value(row, 7, row == 3);
            }
        }

        assertThat(files.rows("SELECT * FROM ~book"))
                .containsExactly(
                        "10115|0.300|0.125|2025-01-02|2025-01-02 12:00:00|09:00:00|t",
                        "99999|1.234|0.125|2025-01-03|2025-01-03 12:00:00|12:00:00|f");
        assertThat(files.warnings()).contains("book.xlsx, line 1", "Orders of May");
        assertThat(files.rows("SELECT max(zip || 'x'), sum(amount), max(day) + 1 FROM ~book"))
                .containsExactly("99999x|1.534|2025-01-04");
    }

    @Test
    void eachSheetIsATable() throws Exception {
        try (OutputStream out = Files.newOutputStream(folder.resolve("book.xlsx"));
                Workbook book = new Workbook(out, "test", null)) {
            book.newWorksheet("Cover").value(0, 0, "Exported on Monday");
            for (String name : List.of("Lists", "Q1", "Q2 plan")) {
                Worksheet sheet = book.newWorksheet(name);
                sheet.setVisibilityState(name.equals("Lists") ? VisibilityState.HIDDEN : VisibilityState.VISIBLE);
                sheet.value(0, 0, "name");
                sheet.value(1, 0, name);
            }
        }
        files.write("~$book.xlsx", "the name of whoever has it open");

        assertThat(files.rows("SELECT name FROM ~book")).containsExactly("Q1");
        assertThat(files.warnings()).contains("Lists, Q1, Q2 plan");
        assertThat(files.rows("SELECT name FROM ~book", "book.sheet=q2 plan")).containsExactly("Q2 plan");
        assertThat(files.rows("SELECT a.name, b.name FROM ~book_q1 a, ~\"book_Q2 plan\" b"))
                .containsExactly("Q1|Q2 plan");
        assertThatThrownBy(() -> files.rows("SELECT name FROM ~book", "sheet=Q3"))
                .hasMessageContainingAll("no sheet Q3", "Q1");
        assertThat(tables()).containsExactlyInAnyOrder("book", "book_Cover", "book_Lists", "book_Q1", "book_Q2 plan");
    }

    @Test
    void anExportKeepsItsNameBesideItsWorkbook() throws Exception {
        files.write("t.csv", "n\n1\n");
        files.write("t.tsv", "n\n2\n");
        files.write("t/old.csv", "n\n3\n");
        files.write("t.xlsx", "no workbook");

        assertThat(files.rows("SELECT a.n, b.n FROM ~t a, ~\"t.tsv\" b")).containsExactly("1|2");
        assertThat(tables()).containsExactlyInAnyOrder("t", "t.tsv", "t.xlsx");
        assertThatThrownBy(() -> files.rows("SELECT * FROM ~\"t.xlsx\"")).hasMessageContainingAll("t.xlsx", "damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"old.xls", "old.json", "old.csv.zip", "old/part-0.orc"})
    void aFileOfAnotherKindIsNamed(String name) throws Exception {
        files.write(name, "x");

        assertThatThrownBy(() -> files.rows("SELECT * FROM ~old")).hasMessageContainingAll("does not read", name);
    }

    @Test
    void aFoldersFilesAreJoinedByTheirColumnsNames() throws Exception {
        files.write("t/year=2024/a.csv", "name,n\nx,1\n");
        files.write(
                "t/year=2025/_b.csv.gz", packed("Title\nN;Name;note\n2.5;y;new\n".getBytes(StandardCharsets.UTF_8)));
        files.write("t/README.md", "About these files");
        files.write("t/_SUCCESS", "");

        assertThat(files.rows("SELECT name, n, year + 1, note FROM ~t"))
                .containsExactly("x|1.0|2025|\\N", "y|2.5|2026|new");
        assertThat(files.warnings()).contains("README.md", "_b.csv.gz, line 1", "note");

        files.write("t/other.csv", "name,town\nz,Ely\n");
        assertThatThrownBy(() -> files.rows("SELECT count(*) FROM ~t")).hasMessageContainingAll("other.csv", "town");
    }

    @Test
    void aWriteIsWarnedToo() throws Exception {
        files.write("t.csv", "Sales of May\na,n\nx,1\n");

        files.rows("CREATE TABLE copied AS SELECT * FROM ~t");

        assertThat(files.warnings()).contains("Sales of May");
        assertThat(files.rows("SELECT * FROM copied")).containsExactly("x|1");
    }

    @OnServers
    void emptyAndMixedColumnsOnEachServer(Target target) throws Exception {
        files.write("t.csv", "id,n,mixed\n1,,10\n2,,9\n3,,soon\n");
        try (FileCatalog other =
                new FileCatalog(folder, target, "CREATE TABLE own (id int)", "INSERT INTO own VALUES (1)")) {
            assertThat(other.rows("SELECT count(*), sum(t.n) FROM ~t LEFT JOIN own ON own.id = t.n"))
                    .containsExactly("3|\\N");
            assertThat(other.rows("SELECT mixed FROM ~t JOIN own USING (id)")).containsExactly("10");
            assertThatThrownBy(() -> other.rows("SELECT sum(mixed) FROM ~t")).hasMessageContaining("soon");
        }
    }

    static byte[] packed(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    private List<String> tables() throws SQLException {
        try (Connection braid = files.connect()) {
            return Sql.rows(braid.getMetaData().getTables("files", "main", "%", null)).stream()
                    .map(row -> row.split("\\|", -1)[2])
                    .toList();
        }
    }
}
