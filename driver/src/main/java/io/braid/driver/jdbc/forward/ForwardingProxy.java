package io.braid.driver.jdbc.forward;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Forwards by reflection, for the large interfaces whose calls are too few for that to cost anything. */
public final class ForwardingProxy {
    /** Answers a call. */
    public interface Target {
        @Nullable
        Object call(Method method, @Nullable Object[] arguments) throws Throwable;
    }

    private ForwardingProxy() {}

    /** An instance of a public interface. The default methods that Braid has given that run as written, and all others go to the target. */
    @SuppressWarnings("ReferenceEquality")
    public static <T> T of(Class<T> type, Target target) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "unwrap" -> ((Class<?>) arguments[0]).isInstance(proxy) ? proxy : target.call(method, arguments);
            case "isWrapperFor" ->
                ((Class<?>) arguments[0]).isInstance(proxy) || Objects.equals(target.call(method, arguments), true);
            default ->
                method.isDefault()
                                && !method.getDeclaringClass().getPackageName().equals("java.sql")
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : target.call(method, arguments);
        };
        return type.cast(
                Proxy.newProxyInstance(ForwardingProxy.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Calls a method, and throws whatever it does. */
    public static @Nullable Object invoke(Object receiver, Method method, @Nullable Object[] arguments)
            throws Throwable {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
