package io.braid.serve;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Who may come in, and how many.
 *
 * @param users the only logins that are tried at the server
 * @param tls null if the front has no certificate
 */
public record Policy(
        InetSocketAddress address,
        Set<String> users,
        @Nullable SSLContext tls,
        int maxClients,
        Duration loginTime) {
    /** Whether only this machine's own programs can connect. Otherwise each client needs TLS and a password. */
    public boolean isLoopback() {
        return address.getAddress().isLoopbackAddress();
    }
}
