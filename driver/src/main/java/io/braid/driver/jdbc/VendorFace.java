package io.braid.driver.jdbc;

import io.braid.driver.jdbc.forward.ForwardingProxy;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Braid's connection, with the vendor's own interfaces too. A pool answers {@code unwrap(Connection.class)} with what the driver gave it, without
 * asking that, and programs cast the answer.
 */
final class VendorFace {
    private VendorFace() {}

    @SuppressWarnings("ReferenceEquality")
    static Connection of(BraidConnection braid, List<Class<?>> vendorTypes) {
        if (vendorTypes.isEmpty()) {
            return braid;
        }
        // A method that several of them declare is called as the first one's.
        Class<?>[] types =
                Stream.concat(Stream.of(Connection.class), vendorTypes.stream()).toArray(Class<?>[]::new);
        return (Connection) Proxy.newProxyInstance(
                vendorTypes.get(0).getClassLoader(), types, (proxy, method, arguments) -> switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "hashCode" -> System.identityHashCode(proxy);
                    default ->
                        ForwardingProxy.invoke(
                                method.getDeclaringClass().isInstance(braid) ? braid : braid.handOver(),
                                method,
                                arguments);
                });
    }
}
