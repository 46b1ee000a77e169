package io.braid.serve.backend;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.net.Socket;
import java.util.Properties;
import java.util.function.Supplier;
import javax.net.SocketFactory;

/** Has pgjdbc use sockets that are already open. It makes a factory by the name of its class, with the connection's properties. */
public final class GivenSockets extends SocketFactory {
    private final Supplier<Socket> sockets;

    GivenSockets(Supplier<Socket> sockets) {
        this.sockets = sockets;
    }

    public GivenSockets(Properties properties) {
        this(((GivenSockets) requireNonNull(properties.get(GivenSockets.class.getName()))).sockets);
    }

    void putInto(Properties properties) {
        properties.setProperty("socketFactory", GivenSockets.class.getName());
        properties.put(GivenSockets.class.getName(), this);
    }

    @Override
    public Socket createSocket() {
        return sockets.get();
    }

    @Override
    public Socket createSocket(String host, int port) {
        return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        return createSocket();
    }
}
