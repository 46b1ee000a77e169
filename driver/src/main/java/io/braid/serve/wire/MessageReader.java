package io.braid.serve.wire;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.Arrays;

/** Divides a stream into messages. A body of any size can be passed on in constant memory. */
public final class MessageReader {
    /** PostgreSQL's own limit. */
    private static final int LONGEST = (1 << 30) - 1;

    private final InputStream stream;
    private final Flushable beforeWaiting;
    private final byte[] buffer;
    private int position;
    private int end;
    private boolean hasUnflushed;
    private char type;
    private int length;

    /** What has been passed on is flushed only when no more has arrived, so that a run of messages takes one write. */
    public MessageReader(InputStream stream, int bufferSize, Flushable beforeWaiting) {
        this.stream = stream;
        this.buffer = new byte[bufferSize];
        this.beforeWaiting = beforeWaiting;
    }

    /** Reads the next header, whose body must then be read, copied or skipped. False if the stream ends between messages. */
    public boolean next() throws IOException {
        if (position == end && !fill()) {
            return false;
        }
        require(1 + Integer.BYTES);
        type = (char) Byte.toUnsignedInt(buffer[position++]);
        int counted = 0;
        for (int i = 0; i < Integer.BYTES; i++) {
            counted = counted << Byte.SIZE | Byte.toUnsignedInt(buffer[position++]);
        }
        length = bodyLength(counted, LONGEST);
        return true;
    }

    public char type() {
        return type;
    }

    /** That of the body. */
    public int length() {
        return length;
    }

    /** Whether some of another message has been read from the socket. If not, all that has been passed on is flushed. */
    public boolean hasMore() throws IOException {
        if (position < end || stream.available() > 0) {
            return true;
        }
        flush();
        return false;
    }

    /** Whether a message of this type has already arrived after the one that has been read. */
    public boolean isFollowedBy(char other) {
        return position < end && buffer[position] == other;
    }

    /** Reads a message that is due and no byte beyond it, for a stream that another reader will take over. */
    public static Message readOne(InputStream stream, int longest) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        char type = (char) in.readUnsignedByte();
        byte[] body = new byte[bodyLength(in.readInt(), longest)];
        in.readFully(body);
        return new Message(type, body);
    }

    public Message read() throws IOException {
        if (length <= buffer.length) {
            Message message = beginning();
            position += length;
            return message;
        }
        // It grows with what arrives, and not with what the header claims.
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        transfer(body);
        return new Message(type, body.toByteArray());
    }

    /** As much of the message as the buffer holds, which stays unread. */
    public Message beginning() throws IOException {
        int count = Math.min(length, buffer.length);
        require(count);
        return new Message(type, Arrays.copyOfRange(buffer, position, position + count));
    }

    public void copyTo(MessageWriter writer) throws IOException {
        writer.lock();
        try {
            writer.header(type, length);
            transfer(writer);
        } finally {
            writer.unlock();
        }
    }

    public void skip() throws IOException {
        transfer(OutputStream.nullOutputStream());
    }

    private void transfer(OutputStream target) throws IOException {
        for (int left = length; left > 0; ) {
            require(1);
            int count = Math.min(left, end - position);
            target.write(buffer, position, count);
            position += count;
            left -= count;
        }
    }

    private void require(int count) throws IOException {
        while (end - position < count) {
            if (!fill()) {
                throw new EOFException("The connection was closed in the middle of a message.");
            }
        }
    }

    private void flush() throws IOException {
        hasUnflushed = false;
        beforeWaiting.flush();
    }

    private boolean fill() throws IOException {
        System.arraycopy(buffer, position, buffer, 0, end - position);
        end -= position;
        position = 0;
        if (hasUnflushed) {
            flush();
        }
        int count = stream.read(buffer, end, buffer.length - end);
        end += Math.max(0, count);
        hasUnflushed = true;
        return count >= 0;
    }

    private static int bodyLength(int counted, int longest) throws ProtocolException {
        if (counted < Integer.BYTES || counted > longest) {
            throw new ProtocolException("A message claims a length of " + Integer.toUnsignedString(counted)
                    + " bytes, where 4 to " + longest + " are allowed.");
        }
        return counted - Integer.BYTES;
    }
}
