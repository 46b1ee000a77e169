package io.braid.serve.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Writes rows as {@code COPY … TO STDOUT} does. The server itself has checked the options, and written what comes before the rows. */
public final class CopyEncoding implements RowEncoding {
    private static final byte[] END_OF_BINARY = {-1, -1};
    private static final byte[] END_OF_TEXT = {'\\', '.'};
    // From a backspace to a carriage return.
    private static final String CONTROL_LETTERS = "btnvfr";

    private final ClientCommand.CopyOptions options;
    private final List<Message> opening;
    private final byte delimiter;
    private final byte[] nullText;
    private final byte quote;
    private final byte escape;
    private byte[] binaryHeader = {};
    private byte[] line = new byte[0];
    private int size;

    /**
     * @param values those of the options that are strings
     * @param withoutRows what the server sends for the same statement if it has no rows
     */
    public CopyEncoding(ClientCommand.CopyOptions options, Map<String, byte[]> values, List<Message> withoutRows) {
        boolean isCsv = options.format() == ClientCommand.CopyFormat.CSV;
        this.options = options;
        this.delimiter = values.getOrDefault("delimiter", (isCsv ? "," : "\t").getBytes(UTF_8))[0];
        this.nullText = values.getOrDefault("null", (isCsv ? "" : "\\N").getBytes(UTF_8));
        this.quote = values.getOrDefault("quote", new byte[] {'"'})[0];
        this.escape = values.getOrDefault("escape", new byte[] {quote})[0];
        this.opening = withoutRows.stream()
                .filter(message -> message.type() == FromServer.COPY_OUT || message.type() == FromServer.COPY_DATA)
                .toList();
    }

    public boolean isBinary() {
        return options.format() == ClientCommand.CopyFormat.BINARY;
    }

    public void begin(MessageWriter out) throws IOException {
        for (Message message : opening) {
            if (isBinary() && message.type() == FromServer.COPY_DATA) {
                // Some readers expect it in the same message as the first row.
                binaryHeader = Arrays.copyOf(message.body(), message.body().length - END_OF_BINARY.length);
            } else {
                out.send(message);
            }
        }
    }

    @Override
    public void write(Cells row, MessageWriter out) throws IOException {
        if (isBinary()) {
            out.header(FromServer.COPY_DATA, binaryHeader.length + row.countedLength());
            out.write(binaryHeader);
            binaryHeader = binaryHeader.length == 0 ? binaryHeader : new byte[0];
            row.writeCounted(out);
            return;
        }
        int longest = 2 * row.countedLength() + row.count() * nullText.length;
        line = line.length < longest ? new byte[longest] : line;
        size = 0;
        for (int column = 0; column < row.count(); column++) {
            if (column > 0) {
                line[size++] = delimiter;
            }
            int start = row.start(column);
            if (row.length(column) < 0) {
                System.arraycopy(nullText, 0, line, size, nullText.length);
                size += nullText.length;
            } else if (options.format() == ClientCommand.CopyFormat.CSV) {
                addCsv(row.array(column), start, start + row.length(column), row.count() == 1);
            } else {
                addText(row.array(column), start, start + row.length(column));
            }
        }
        line[size++] = '\n';
        out.header(FromServer.COPY_DATA, size);
        out.write(line, 0, size);
    }

    public void end(MessageWriter out) throws IOException {
        if (isBinary()) {
            out.send(Message.of(FromServer.COPY_DATA)
                    .bytes(binaryHeader)
                    .bytes(END_OF_BINARY)
                    .build());
        }
        out.send(Message.of(FromServer.COPY_DONE).build());
    }

    private void addText(byte[] data, int start, int end) {
        for (int i = start; i < end; i++) {
            byte next = data[i];
            boolean isControl = next >= '\b' && next <= '\r';
            if (isControl || next == '\\' || next == delimiter) {
                line[size++] = '\\';
            }
            line[size++] = isControl ? (byte) CONTROL_LETTERS.charAt(next - '\b') : next;
        }
    }

    private void addCsv(byte[] data, int start, int end, boolean isAlone) {
        boolean isQuoted = options.quotesAll()
                || Arrays.equals(data, start, end, nullText, 0, nullText.length)
                || (isAlone && Arrays.equals(data, start, end, END_OF_TEXT, 0, END_OF_TEXT.length));
        for (int i = start; i < end && !isQuoted; i++) {
            isQuoted = data[i] == delimiter || data[i] == quote || data[i] == '\n' || data[i] == '\r';
        }
        if (!isQuoted) {
            System.arraycopy(data, start, line, size, end - start);
            size += end - start;
            return;
        }
        line[size++] = quote;
        for (int i = start; i < end; i++) {
            if (data[i] == quote || data[i] == escape) {
                line[size++] = escape;
            }
            line[size++] = data[i];
        }
        line[size++] = quote;
    }
}
