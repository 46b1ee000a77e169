package io.braid.codegen;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Generates a subtype of the annotated type, in its package, that gives many methods of a JDBC interface the same body. It leaves alone the methods
 * that the annotated type declares, and those that no rule matches.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.SOURCE)
public @interface Template {
    /** The simple name of the subtype. */
    String name();

    /** The qualified name of the interface. */
    String of();

    /** The first that matches a method gives its body. */
    Rule[] rules();

    /** One body. */
    @interface Rule {
        /** A regular expression for a signature, such as {@code getDate(int,java.util.Calendar)}. */
        String methods();

        /**
         * Statements, in which <code>{name}</code> is the method's name, <code>{0}</code> and <code>{1}</code> are parameters, <code>{rest}</code>
         * is a comma and a name for each parameter after the first, and <code>{null}</code> is what a getter gives for NULL.
         */
        String body();
    }
}
