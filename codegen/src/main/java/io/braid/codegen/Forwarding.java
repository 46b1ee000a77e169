package io.braid.codegen;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Generates {@code ForwardingX} for each JDBC interface {@code X}, in the package of the annotated interface. It extends both, and passes
 * every method that {@code X} declares to {@code X delegate()}. As that may throw {@code SQLException}, a method that may not is left abstract.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.SOURCE)
public @interface Forwarding {
    /** The qualified names of the interfaces. */
    String[] value();
}
