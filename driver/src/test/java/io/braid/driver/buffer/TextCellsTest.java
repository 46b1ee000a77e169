package io.braid.driver.buffer;

import static io.braid.driver.buffer.TextCells.NOT_PLAIN;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextCellsTest {
    @ParameterizedTest
    @CsvSource({"0,0,0", "-17,0,-17", "00042,0,42", "-0.05,2,-5", "123456789012345.67,2,12345678901234567"})
    void readsANumberWithItsScale(String text, int scale, long unscaled) {
        assertThat(cell(text).unscaled(0, scale)).isEqualTo(unscaled);
    }

    @ParameterizedTest
    @CsvSource({"NaN,0", "NaN,2", "1.5,0", "1.5,2", "15,1", "1e5,0", "'',0", "9223372036854775808,0", "$1.50,2"})
    void leavesAnyOtherNumber(String text, int scale) {
        assertThat(cell(text).unscaled(0, scale)).isEqualTo(NOT_PLAIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0001-01-01", "1582-10-10", "1969-12-31", "2024-02-29", "9999-12-31"})
    void readsADay(String text) {
        assertThat(cell(text).day(0)).isEqualTo(LocalDate.parse(text).toEpochDay());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0000-00-00",
                "2025-03-00",
                "2025-02-30",
                "infinity",
                "0044-03-15 BC",
                "12025-01-01",
                "01/02/2025"
            })
    void leavesAnyOtherDay(String text) {
        assertThat(cell(text).day(0)).isEqualTo(NOT_PLAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "2025-05-01 12:34:56,2025-05-01T12:34:56Z",
        "1969-12-31 23:59:59.5,1969-12-31T23:59:59.5Z",
        "2025-05-01 00:00:00.000001+02,2025-04-30T22:00:00.000001Z",
        "2025-05-01 00:00:00-08,2025-05-01T08:00:00Z"
    })
    void readsAMoment(String text, Instant moment) {
        assertThat(Instant.EPOCH.plus(cell(text).micros(0), ChronoUnit.MICROS)).isEqualTo(moment);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-05-01 12:00:00+05:30",
                "2025-05-01 12:00:00.5-03:30",
                "1890-05-01 12:00:00+00:53:28",
                "0044-03-15 12:00:00 BC",
                "0044-03-15 12:00:00+00 BC",
                "2025-05-01 12:00:00.1234567",
                "0000-00-00 00:00:00",
                "-infinity"
            })
    void leavesAnyOtherMoment(String text) {
        assertThat(cell(text).micros(0)).isEqualTo(NOT_PLAIN);
    }

    @Test
    void tellsAsciiFromOtherText() {
        assertThat(cell("plain").isAscii(0)).isTrue();
        assertThat(cell("café").isAscii(0)).isFalse();
    }

    /** The text as the second cell of a row, after a NULL. */
    private static TextCells cell(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        ByteBuffer row =
                ByteBuffer.allocate(2 * Page.LENGTH_BYTES + bytes.length).order(ByteOrder.LITTLE_ENDIAN);
        TextCells cells = new TextCells(
                new Page(row.putInt(-1).putInt(bytes.length).put(bytes).array(), new int[1]), 0, 1);
        cells.nextColumn();
        return cells;
    }
}
