package io.braid.driver.files;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.braid.driver.files.FileOptions.Option;
import io.braid.driver.support.Resources;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a text file, unpacked, decoded and divided into their cells. */
final class Lines implements AutoCloseable {
    private static final int BUFFER = 1 << 16;

    /** With {@code isSpaced}, a space follows each delimiter. */
    record Syntax(char delimiter, char quote, boolean isSpaced) {
        /** Each line is one cell, as no text has these characters. */
        static final Syntax WHOLE_LINES = new Syntax('\u001F', '\u001E', false);
    }

    /**
     * What has been read of a file, from its start or between two of its bytes.
     *
     * @param pairs the carriage returns that a line feed follows
     * @param isUsual whether it is UTF-8, with no quotation mark after a space
     * @param hasLineBreaks whether a cell goes on over several lines
     */
    record Progress(long bytes, long feeds, long returns, long pairs, boolean isUsual, boolean hasLineBreaks) {
        static final Progress NONE = new Progress(0, 0, 0, 0, true, false);

        long lines() {
            return feeds + returns - pairs;
        }

        Progress then(Progress later) {
            return new Progress(
                    bytes + later.bytes,
                    feeds + later.feeds,
                    returns + later.returns,
                    pairs + later.pairs,
                    isUsual && later.isUsual,
                    hasLineBreaks || later.hasLineBreaks);
        }

        /** Whether any reader of CSV would divide it in the same way. Some lose cells where the lines do not all end alike. */
        boolean isConventional() {
            return isUsual && (returns == 0 || (returns == pairs && feeds == pairs));
        }
    }

    private final Origin origin;
    private final BoundedInputStream stored;
    private final Charset charset;
    private final LineEnds text;
    private final Cells cells;
    private final CsvReader<Line> reader;
    private final Iterator<Line> lines;

    Lines(Path file, Syntax syntax, Origin origin, FileOptions options) throws IOException {
        this(file, 0, Long.MAX_VALUE, 0, syntax, origin, options);
    }

    /** Those between two bytes of the file, which come after so many others. A byte-order mark at its start overrides the option {@code encoding}. */
    Lines(Path file, long from, long to, long linesBefore, Syntax syntax, Origin origin, FileOptions options)
            throws IOException {
        FileInputStream whole = new FileInputStream(file.toFile());
        try {
            whole.skipNBytes(from);
            this.stored = BoundedInputStream.builder()
                    .setInputStream(whole)
                    .setMaxCount(to - from)
                    .get();
            InputStream bytes = Format.isPacked(file)
                    ? new Unpacking(new GZIPInputStream(stored, BUFFER), stored::getCount)
                    : new BufferedInputStream(stored, BUFFER);
            BOMInputStream marked = BOMInputStream.builder()
                    .setInputStream(from == 0 ? bytes : InputStream.nullInputStream())
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            this.charset = Charset.forName(
                    marked.hasBOM()
                            ? marked.getBOMCharsetName()
                            : options.get(Option.ENCODING).orElse("UTF-8"));
            this.text = new LineEnds(new InputStreamReader(from == 0 ? marked : bytes, charset.newDecoder()));
        } catch (IOException e) {
            Resources.closeAfter(e, whole);
            throw e;
        }
        this.origin = origin;
        this.cells = new Cells(syntax.isSpaced, linesBefore);
        this.reader = CsvReader.builder()
                .fieldSeparator(syntax.delimiter)
                .quoteCharacter(syntax.quote)
                .trimWhitespacesAroundQuotes(syntax.isSpaced)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(Line.MOST_CHARACTERS + BUFFER)
                .build(cells, text);
        this.lines = reader.iterator();
    }

    /** Passes over lines without looking for cells in them, so that their quotation marks do not matter. */
    void skip(int count) throws SQLException {
        try {
            reader.skipLines(count);
        } catch (CsvParseException | UncheckedIOException e) {
            throw e.getCause() instanceof EOFException
                    ? origin.error("it ends before the line that the option headerLine names.")
                    : failure(e);
        }
    }

    /** Null after the last. */
    @Nullable
    Line next() throws SQLException {
        Line line = glimpse();
        return line == null ? null : line.copy();
    }

    /** As {@link #next}, but the line holds only until the next is read. */
    @Nullable
    Line glimpse() throws SQLException {
        try {
            return lines.hasNext() ? lines.next() : null;
        } catch (CsvParseException | UncheckedIOException e) {
            throw failure(e);
        }
    }

    boolean isUtf8() {
        return charset.equals(StandardCharsets.UTF_8);
    }

    /** Once all the lines have been read. */
    Progress progress() {
        return new Progress(
                stored.getCount(),
                text.feeds,
                text.returns,
                text.pairs,
                isUtf8() && !cells.hasStrayQuote && !cells.isSpaced,
                cells.hasLineBreaks);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private SQLException failure(RuntimeException thrown) throws SQLException {
        Throwable cause = Objects.requireNonNullElse(thrown.getCause(), thrown);
        if (cause instanceof CharacterCodingException) {
            return origin.error("it is not " + charset + ", at or after line " + Math.max(1, cells.number)
                    + ". Save it as \"CSV UTF-8\", or name its encoding, as in "
                    + origin.option(Option.ENCODING, "windows-1252") + ".");
        }
        if (cause instanceof IOException broken) {
            return TextTable.failure(origin, broken);
        }
        boolean isTooLong = String.valueOf(cause.getMessage()).contains("maximum buffer size");
        Line.requireWithinLimits(origin, cells.number, cells.count, isTooLong ? Long.MAX_VALUE : cells.length);
        return origin.error(
                cells.number,
                "a quotation mark is not closed, or has text after it. Inside a quoted value, write it twice. If no value is quoted, set "
                        + origin.option(Option.QUOTE, "none") + ".");
    }

    private static final class Cells extends CsvCallbackHandler<Line> {
        private final boolean isSpaced;
        private final long linesBefore;
        private char[] characters = new char[BUFFER];
        private final int[] ends = new int[Line.MOST_CELLS];
        private long number;
        private int count;
        private int length;
        private boolean hasStrayQuote;
        private boolean hasLineBreaks;

        Cells(boolean isSpaced, long linesBefore) {
            this.isSpaced = isSpaced;
            this.linesBefore = linesBefore;
            this.number = linesBefore;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return count;
        }

        @Override
        protected void beginRecord(long startingLine) {
            hasLineBreaks |= linesBefore + startingLine > number + 1;
            number = linesBefore + startingLine;
            count = 0;
            length = 0;
        }

        @Override
        protected void addField(char[] buffer, int offset, int size, boolean isQuoted) {
            int from = offset;
            while (!isQuoted && from < offset + size && buffer[from] == ' ') {
                from++;
            }
            hasStrayQuote |= !isQuoted && from < offset + size && buffer[from] == '"';
            from = isSpaced ? from : offset;
            int start = length;
            length += offset + size - from;
            if (++count > Line.MOST_CELLS || length > Line.MOST_CHARACTERS) {
                throw new CsvParseException("past a limit");
            }
            if (length > characters.length) {
                characters = Arrays.copyOf(characters, Math.max(length, 2 * characters.length));
            }
            System.arraycopy(buffer, from, characters, start, length - start);
            ends[count - 1] = length;
        }

        @Override
        protected void setComment(char[] buffer, int offset, int size) {
            throw new IllegalStateException("No line is a comment");
        }

        @Override
        protected void setEmpty() {
            count = 0;
        }

        @Override
        protected Line buildRecord() {
            return new Line(number, characters, ends, count, null);
        }
    }

    /** Notes how lines end, which the reader of CSV does not tell. */
    private static final class LineEnds extends FilterReader {
        private long feeds;
        private long returns;
        private long pairs;
        private char last;

        LineEnds(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            // A string is searched many characters at a time.
            String text = new String(buffer, offset, Math.max(0, count));
            for (int i = text.indexOf('\n'); i >= 0; i = text.indexOf('\n', i + 1)) {
                feeds++;
                pairs += (i == 0 ? last : text.charAt(i - 1)) == '\r' ? 1 : 0;
            }
            for (int i = text.indexOf('\r'); i >= 0; i = text.indexOf('\r', i + 1)) {
                returns++;
            }
            last = count > 0 ? buffer[offset + count - 1] : last;
            return count;
        }
    }
}
