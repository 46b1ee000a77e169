package io.braid.driver.files;

import io.braid.driver.files.FileOptions.Option;
import io.braid.driver.files.Line.Stored;
import io.braid.rewriter.federation.model.Type;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of an Excel workbook. Its cells keep the types that they are stored with. */
final class WorkbookFile {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    // All parts but the sheets are held in memory.
    private static final long LARGEST_HELD_PART = 100L << 20;
    // A spreadsheet shows no more, and the rest is the noise of binary fractions.
    private static final MathContext SHOWN_DIGITS = new MathContext(15);
    private static final Pattern NO_CODES =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|e[+-]", Pattern.CASE_INSENSITIVE);
    private static final Pattern BUILT_IN_DATE = Pattern.compile("1[4-7]|22|2[7-9]|3[0-16]|5[0-8]");

    private enum Shown {
        NUMBER,
        DATE,
        TIME
    }

    private final Path path;
    private final Origin origin;
    private final FileOptions options;
    private final RowSink sink;
    private final Map<String, Shown> formats = new HashMap<>();
    private boolean hasWarnedOfFormula;

    WorkbookFile(Path path, Origin origin, FileOptions options, RowSink sink) {
        this.path = path;
        this.origin = origin;
        this.options = options;
        this.sink = sink;
    }

    /** None if it cannot be opened. */
    static List<String> sheetNames(Path path) {
        try (ReadableWorkbook book = open(path, null)) {
            return book.getSheets().map(Sheet::getName).toList();
        } catch (IOException | SQLException | RuntimeException unreadable) {
            return List.of();
        }
    }

    /** With no {@code name}, the option tells the sheet, or else it is the first that is shown and has rows. */
    void read(@Nullable String name) throws SQLException, IOException {
        try (ReadableWorkbook book = open(path, sink)) {
            List<Sheet> sheets = book.getSheets().toList();
            Sheet sheet = choose(
                    sheets, name != null ? name : options.get(Option.SHEET).orElse(null));
            Origin place = sheets.size() == 1
                    ? origin
                    : new Origin(origin.file() + ", sheet " + sheet.getName(), origin.table());
            Layout layout = new Layout(place, options, false, sink);
            try (Stream<Row> rows = sheet.openStream()) {
                long last = 0;
                for (Iterator<Row> each = rows.iterator(); each.hasNext(); ) {
                    Row row = each.next();
                    long number = Math.max(last + 1, row.getRowNum());
                    if (number > last + 1) {
                        layout.add(Line.of(number - 1, List.of(), List.of()));
                    }
                    layout.add(line(row, number, place));
                    last = number;
                }
            }
            layout.end();
        } catch (RuntimeException e) {
            // The library has no one exception for a damaged file.
            throw origin.error("it is damaged, or is no .xlsx workbook (" + e.getMessage() + ").");
        }
    }

    /** The library unpacks without limit, and a file may lie about its sizes. With no {@code reader}, no cell will be read. */
    private static ReadableWorkbook open(Path path, @Nullable RowSink reader) throws IOException, SQLException {
        try (ZipFile zip = new ZipFile(path.toFile())) {
            byte[] buffer = new byte[1 << 16];
            for (ZipEntry part : Collections.list(zip.entries())) {
                boolean isStreamed = part.getName().matches(".*/(worksheets|media|embeddings|pivotCache)/.*");
                if (reader == null && (isStreamed || part.getName().contains("sharedStrings"))) {
                    continue;
                }
                try (InputStream bytes = zip.getInputStream(part)) {
                    for (long size = 0, count = 0; count >= 0; count = bytes.read(buffer), size += count) {
                        Unpacking.requireLikely(Math.max(size, part.getSize()), part.getCompressedSize());
                        if (!isStreamed && size > LARGEST_HELD_PART) {
                            throw new Unpacking.TooLarge("its texts or styles are past the limit of "
                                    + (LARGEST_HELD_PART >> 20) + " MB. Save it as CSV.");
                        }
                        if (reader != null) {
                            reader.check();
                        }
                    }
                }
            }
        }
        return new ReadableWorkbook(path.toFile(), new ReadingOptions(true, false));
    }

    private Sheet choose(List<Sheet> sheets, @Nullable String name) throws SQLException, IOException {
        String names = sheets.stream().map(Sheet::getName).collect(Collectors.joining(", "));
        List<Sheet> candidates = sheets.stream()
                .filter(sheet -> name == null
                        ? sheet.getVisibility() == SheetVisibility.VISIBLE
                        : sheet.getName().strip().equalsIgnoreCase(name.strip()))
                .toList();
        if (candidates.isEmpty()) {
            throw origin.error("it has no sheet " + Objects.requireNonNullElse(name, "that is shown")
                    + ". Its sheets are " + names + ".");
        }
        Sheet chosen = candidates.get(0);
        for (Sheet sheet : candidates.size() > 1 ? candidates : List.<Sheet>of()) {
            if (hasSecondLine(sheet)) {
                chosen = sheet;
                break;
            }
        }
        if (name == null && sheets.size() > 1) {
            sink.warn(origin.file() + " has the sheets " + names + ", of which " + chosen.getName()
                    + " is read. For another, set " + origin.option(Option.SHEET, "NAME") + ", or query "
                    + Format.stem(path) + "_NAME.");
        }
        return chosen;
    }

    /** A sheet with less is a cover, and holds no row. */
    private static boolean hasSecondLine(Sheet sheet) throws IOException {
        try (Stream<Row> rows = sheet.openStream()) {
            return rows.filter(row -> row.getFirstNonEmptyCell().isPresent())
                    .skip(1)
                    .findAny()
                    .isPresent();
        }
    }

    private Line line(Row row, long number, Origin place) throws SQLException {
        List<String> texts = new ArrayList<>();
        List<Stored> stored = new ArrayList<>();
        long characters = 0;
        for (Cell cell : row) {
            Object value = cell == null ? null : cell.getValue();
            if (cell == null || value == null || value.equals("")) {
                warnOfFormula(cell, number, place);
                continue;
            }
            String text = value instanceof BigDecimal amount ? number(cell, amount) : unescaped(value.toString());
            characters += text.length();
            Line.requireWithinLimits(place, number, cell.getColumnIndex() + 1, characters);
            while (texts.size() < cell.getColumnIndex()) {
                texts.add("");
                stored.add(Stored.UNSAID);
            }
            texts.add(text);
            stored.add(value instanceof String ? Stored.TEXT : Stored.VALUE);
        }
        return Line.of(number, texts, stored);
    }

    /** A program that writes a workbook may leave its formulas for a spreadsheet to compute. */
    private void warnOfFormula(@Nullable Cell cell, long number, Origin place) {
        if (cell != null && cell.getType() == CellType.FORMULA && !hasWarnedOfFormula) {
            hasWarnedOfFormula = true;
            sink.warn(place.place(number) + " has a formula with no saved value, in " + cell.getAddress()
                    + ". Such cells are NULL until a spreadsheet has computed and saved them.");
        }
    }

    private String number(Cell cell, BigDecimal stored) {
        Shown shown = formats.computeIfAbsent(
                cell.getDataFormatId() + " " + cell.getDataFormatString(), unused -> shown(cell));
        if (shown == Shown.NUMBER || stored.signum() < 0) {
            BigDecimal value = (stored.scale() > 0 ? stored.round(SHOWN_DIGITS) : stored).stripTrailingZeros();
            return Math.abs(value.scale()) > Type.MAX_DIGITS ? value.toString() : value.toPlainString();
        }
        LocalDateTime time = cell.asDate();
        if (shown == Shown.TIME && stored.compareTo(BigDecimal.ONE) < 0) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    /** Only its format tells a date from a number. A duration stays a number of days. */
    private static Shown shown(Cell cell) {
        String codes = NO_CODES.matcher(Objects.requireNonNullElse(cell.getDataFormatString(), ""))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
        if (codes.matches(".*[dy].*|[^hs]*m[^hs]*")
                || BUILT_IN_DATE.matcher(String.valueOf(cell.getDataFormatId())).matches()) {
            return codes.contains("[") ? Shown.NUMBER : Shown.DATE;
        }
        return codes.matches("[^\\[]*[hs][^\\[]*") ? Shown.TIME : Shown.NUMBER;
    }

    /** A workbook writes the characters that XML lacks as {@code _x000D_}. */
    private static String unescaped(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(code -> Matcher.quoteReplacement(
                                Character.toString((char) Integer.parseInt(code.group(1), 16))));
    }
}
