package io.braid.serve.net;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A channel that a {@link Reactor} can watch, with streams that block. TLS can be laid over it as over any socket. */
public final class ChannelSocket extends StreamSocket {
    // One who reads so much at once is likely to go on, and would keep the other connections waiting.
    private static final int BULK_BYTES = 8 << 10;

    private final SocketChannel channel;
    private final Readiness readable = new Readiness(SelectionKey.OP_READ);
    private final Readiness writable = new Readiness(SelectionKey.OP_WRITE);
    private volatile Runnable whenClosed = () -> {};

    /** The channel is connected, or else is to be by {@link #connect}. */
    public ChannelSocket(SocketChannel channel) throws IOException {
        this.channel = channel;
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        channel.configureBlocking(!channel.isConnected());
    }

    @Override
    public void connect(SocketAddress address) throws IOException {
        channel.socket().connect(address);
        channel.configureBlocking(false);
    }

    @Override
    public InetAddress getInetAddress() {
        return channel.socket().getInetAddress();
    }

    @Override
    public InputStream getInputStream() {
        return new ChunkSource() {
            @Override
            public int read(byte[] target, int offset, int most) throws IOException {
                ByteBuffer buffer = ByteBuffer.wrap(target, offset, most);
                int count = channel.read(buffer);
                for (; count == 0 && most > 0; count = channel.read(buffer)) {
                    readable.await();
                }
                if (count >= BULK_BYTES) {
                    Reactor.beforeBlocking();
                }
                return count;
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new ChunkSink((data, offset, length) -> {
            ByteBuffer buffer = ByteBuffer.wrap(data, offset, length);
            for (channel.write(buffer); buffer.hasRemaining(); channel.write(buffer)) {
                writable.await();
            }
        });
    }

    /** Any thread may call it, and it wakes those that wait. */
    @Override
    public synchronized void close() throws IOException {
        try (readable;
                writable;
                channel) {
            super.close();
        } finally {
            whenClosed.run();
        }
    }

    SelectionKey register(Selector selector) throws IOException {
        return channel.register(selector, 0);
    }

    void whenClosed(Runnable action) {
        whenClosed = action;
    }

    private final class Readiness implements Closeable {
        private final int operation;
        private volatile @Nullable Selector selector;

        Readiness(int operation) {
            this.operation = operation;
        }

        void await() throws IOException {
            Reactor.beforeBlocking();
            // As a socket does, it leaves an interrupt for later.
            boolean wasInterrupted = Thread.interrupted();
            try {
                open().select(key -> {});
            } catch (ClosedSelectorException | CancelledKeyException closed) {
                throw new ClosedChannelException();
            } finally {
                if (wasInterrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        @Override
        public void close() throws IOException {
            Selector opened = selector;
            if (opened != null) {
                opened.close();
            }
        }

        private Selector open() throws IOException {
            synchronized (ChannelSocket.this) {
                if (!channel.isOpen()) {
                    throw new ClosedChannelException();
                }
                Selector opened = selector;
                if (opened == null) {
                    opened = Selector.open();
                    selector = opened;
                    channel.register(opened, operation);
                }
                return opened;
            }
        }
    }
}
