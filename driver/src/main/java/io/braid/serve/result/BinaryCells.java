package io.braid.serve.result;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.TextCells;
import io.braid.serve.backend.Questions;
import io.braid.serve.wire.Bind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.util.ByteConverter;

/** Turns the server's texts into its binary forms. It writes the plain values of the commonest types, and has the server write all others. */
public record BinaryCells(Questions server, Runnable freeConnection) {
    private static final Set<Integer> SAME_AS_TEXT = Set.of(Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR, Oid.NAME, Oid.JSON);
    private static final Set<Integer> WITHOUT_FLOATS = Set.of(
            Oid.BOOL, Oid.INT2, Oid.INT4, Oid.INT8, Oid.NUMERIC, Oid.DATE, Oid.TIMESTAMP, Oid.TIMESTAMPTZ, Oid.UUID);
    private static final Set<Integer> ANONYMOUS_RECORDS = Set.of(2249, 2287);
    private static final long DAYS_TO_2000 = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long MICROS_TO_2000 = TimeUnit.DAYS.toMicros(DAYS_TO_2000);
    private static final byte JSONB_VERSION = 1;
    private static final int VALUES_PER_QUESTION = 4_096;

    /** The text of an anonymous record does not tell its fields' types. */
    public static boolean canConvert(int type) {
        return !ANONYMOUS_RECORDS.contains(type);
    }

    /** Whether the texts of a type could depend on how many digits the session prints. */
    public static boolean mayHoldFloats(int type) {
        return !SAME_AS_TEXT.contains(type) && !WITHOUT_FLOATS.contains(type);
    }

    /** The current column's cells, with nothing for a NULL; or null if the texts are those forms already. */
    byte @Nullable [][] convert(int type, TextCells texts, int count) throws IOException, SQLException {
        if (SAME_AS_TEXT.contains(type)) {
            return null;
        }
        byte[][] cells = new byte[count][];
        List<Integer> others = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            byte[] cell = texts.length(row) < 0 ? new byte[0] : plain(type, texts, row);
            if (cell == null) {
                others.add(row);
            } else {
                cells[row] = cell;
            }
        }
        for (int from = 0; from < others.size(); from += VALUES_PER_QUESTION) {
            List<Integer> rows = others.subList(from, Math.min(others.size(), from + VALUES_PER_QUESTION));
            List<List<byte @Nullable []>> answers = ask(type, rows, texts);
            for (int i = 0; i < rows.size(); i++) {
                cells[rows.get(i)] = requireNonNull(answers.get(i).get(0));
            }
        }
        return cells;
    }

    private List<List<byte @Nullable []>> ask(int type, List<Integer> rows, TextCells texts)
            throws IOException, SQLException {
        freeConnection.run();
        return server.rows(
                IntStream.rangeClosed(1, rows.size())
                        .mapToObj(number -> "($" + number + ")")
                        .collect(Collectors.joining(",", "VALUES ", "")),
                Collections.nCopies(rows.size(), type),
                new Bind(
                        "",
                        "",
                        List.of(),
                        rows.stream().<byte @Nullable []>map(texts::bytes).toList(),
                        List.of(Bind.BINARY)));
    }

    private static byte @Nullable [] plain(int type, TextCells texts, int row) {
        return switch (type) {
            case Oid.BOOL -> texts.length(row) == 1 ? bigEndian(texts.bytes(row)[0] == 't' ? 1 : 0, 0, 1) : null;
            case Oid.INT2 -> bigEndian(texts.unscaled(row, 0), 0, Short.BYTES);
            case Oid.INT4 -> bigEndian(texts.unscaled(row, 0), 0, Integer.BYTES);
            case Oid.INT8 -> bigEndian(texts.unscaled(row, 0), 0, Long.BYTES);
            case Oid.DATE -> bigEndian(texts.day(row), DAYS_TO_2000, Integer.BYTES);
            case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> bigEndian(texts.micros(row), MICROS_TO_2000, Long.BYTES);
            case Oid.JSONB ->
                ByteBuffer.allocate(1 + texts.length(row))
                        .put(JSONB_VERSION)
                        .put(texts.bytes(row))
                        .array();
            case Oid.FLOAT4, Oid.FLOAT8, Oid.NUMERIC, Oid.UUID, Oid.BYTEA ->
                parsed(type, new String(texts.bytes(row), StandardCharsets.ISO_8859_1));
            default -> null;
        };
    }

    private static byte @Nullable [] parsed(int type, String text) {
        try {
            return switch (type) {
                case Oid.FLOAT4 ->
                    ByteBuffer.allocate(Float.BYTES)
                            .putFloat(Float.parseFloat(text))
                            .array();
                case Oid.FLOAT8 ->
                    ByteBuffer.allocate(Double.BYTES)
                            .putDouble(Double.parseDouble(text))
                            .array();
                case Oid.NUMERIC -> numeric(new BigDecimal(text));
                case Oid.UUID -> HexFormat.of().parseHex(text.replace("-", ""));
                default -> text.startsWith("\\x") ? HexFormat.of().parseHex(text, 2, text.length()) : null;
            };
        } catch (IllegalArgumentException notPlain) {
            return null;
        }
    }

    /** pgjdbc gives a zero another weight than the server does. */
    private static byte[] numeric(BigDecimal value) {
        return value.signum() == 0
                ? ByteBuffer.allocate(Long.BYTES).putLong(value.scale()).array()
                : ByteConverter.numeric(value);
    }

    /** Null for a value that is not plain, or does not fit. */
    private static byte @Nullable [] bigEndian(long value, long origin, int size) {
        long shifted = value - origin;
        long sign = shifted >> (size * Byte.SIZE - 1);
        if (value == TextCells.NOT_PLAIN || (sign != 0 && sign != -1)) {
            return null;
        }
        byte[] bytes = new byte[size];
        for (int i = size - 1; i >= 0; i--, shifted >>= Byte.SIZE) {
            bytes[i] = (byte) shifted;
        }
        return bytes;
    }
}
