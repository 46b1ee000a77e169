package io.braid.serve.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever arrives, in whatever pieces, is read as it was sent or refused as a violation of the protocol. */
class MessageReaderTest {
    private static final int ROUNDS = 20_000;
    private static final List<Message> SAMPLES = List.of(
            new Parse("a", "SELECT $1", List.of(23)).message(),
            new Bind("p", "a", List.of(1), Arrays.asList(new byte[] {1, 2}, null), List.of(0, 1)).message(),
            Target.portal("p").describe(),
            ColumnDescription.message(List.of(new ColumnDescription("c", 1, 2, 23, 4, -1, true))),
            Diagnostic.of(new SQLException("no", "42000")).message(),
            Message.query("x".repeat(100)));

    private final Random random = new Random(1);

    @Test
    void messagesSurviveAnyDivisionOfTheStream() throws IOException {
        byte[] whole = bytes(SAMPLES);
        for (int round = 0; round < ROUNDS / 10; round++) {
            ByteArrayOutputStream copy = new ByteArrayOutputStream();
            MessageWriter writer = new MessageWriter(copy, 1 + random.nextInt(40));
            MessageReader reader = new MessageReader(inPieces(whole), 5 + random.nextInt(40), writer);
            while (reader.next()) {
                if (random.nextBoolean()) {
                    reader.copyTo(writer);
                } else {
                    writer.send(reader.read());
                }
            }
            assertThat(copy.toByteArray()).isEqualTo(whole);
        }
    }

    @Test
    void damageIsRefusedAsSuch() throws IOException {
        byte[] whole = bytes(SAMPLES);
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] damaged =
                    Arrays.copyOf(whole, random.nextInt(4) > 0 ? whole.length : 1 + random.nextInt(whole.length));
            for (int left = random.nextInt(4); left >= 0; left--) {
                damaged[random.nextInt(damaged.length)] = (byte) (random.nextBoolean() ? random.nextInt() : -1);
            }
            try {
                MessageReader reader = new MessageReader(inPieces(damaged), 16, () -> {});
                for (int i = 0; reader.next(); i++) {
                    decode(reader.read(), i);
                }
                Startup.read(new ByteArrayInputStream(damaged, 1, damaged.length))
                        .parameters();
            } catch (ProtocolException | EOFException asIsDue) {
                refused++;
            }
        }
        assertThat(refused).isBetween(ROUNDS / 4, ROUNDS);
    }

    @Test
    void aClaimedLengthTakesNoMemory() throws IOException {
        byte[] header = {'Q', 0x3f, -1, -1, -1};
        MessageReader reader = new MessageReader(new ByteArrayInputStream(header), 16, () -> {});

        assertThat(reader.next()).isTrue();
        assertThatThrownBy(reader::read).isInstanceOf(EOFException.class);
        assertThatThrownBy(() -> MessageReader.readOne(new ByteArrayInputStream(header), Startup.LONGEST))
                .hasMessageContaining("4 to 10000 are allowed");
    }

    private static void decode(Message message, int place) throws ProtocolException {
        switch (place) {
            case 0 -> Parse.read(message);
            case 1 -> Bind.read(message);
            case 2 -> Target.read(message);
            case 3 -> ColumnDescription.read(message);
            case 4 -> Diagnostic.read(message);
            default -> message.fields().string();
        }
    }

    private static byte[] bytes(List<Message> messages) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        MessageWriter writer = new MessageWriter(bytes, 64);
        for (Message message : messages) {
            writer.send(message);
        }
        writer.flush();
        return bytes.toByteArray();
    }

    private InputStream inPieces(byte[] bytes) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int offset, int most) {
                return super.read(target, offset, 1 + random.nextInt(most));
            }
        };
    }
}
