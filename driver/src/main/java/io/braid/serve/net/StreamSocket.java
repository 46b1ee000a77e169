package io.braid.serve.net;

import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** A socket that is only a pair of streams. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // It has no state to guard.
public abstract class StreamSocket extends Socket {
    private static final int BUFFER_BYTES = 8 << 10;

    public static Socket of(InputStream in, OutputStream out) {
        return new StreamSocket() {
            @Override
            public InputStream getInputStream() {
                return in;
            }

            @Override
            public OutputStream getOutputStream() {
                return out;
            }
        };
    }

    @Override
    public abstract InputStream getInputStream();

    @Override
    public abstract OutputStream getOutputStream();

    @Override
    public boolean isConnected() {
        return true;
    }

    // Each of these would open another socket.

    @Override
    public void setTcpNoDelay(boolean on) {}

    @Override
    public void setKeepAlive(boolean on) {}

    @Override
    public void setSoTimeout(int timeout) {}

    @Override
    public int getSoTimeout() {
        return 0;
    }

    @Override
    public int getSendBufferSize() {
        return BUFFER_BYTES;
    }

    @Override
    public int getReceiveBufferSize() {
        return BUFFER_BYTES;
    }
}
