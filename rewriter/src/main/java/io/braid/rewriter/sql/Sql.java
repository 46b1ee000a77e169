package io.braid.rewriter.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * SQL text and the parameters that travel with it.
 *
 * @param parameters for each {@code ?} in the text, its number in the user's statement
 */
public record Sql(String text, List<Integer> parameters) {
    public static final Sql EMPTY = of("");

    public Sql {
        parameters = List.copyOf(parameters);
    }

    public static Sql of(String text) {
        return new Sql(text, List.of());
    }

    /** Puts the arguments in place of each {@code %s}. The template must be our own text, never the user's. */
    public static Sql format(String template, Sql... arguments) {
        String[] constants = template.split("%s", -1);
        if (constants.length != arguments.length + 1) {
            throw new IllegalArgumentException(arguments.length + " arguments for " + template);
        }
        List<Sql> parts = new ArrayList<>(List.of(of(constants[0])));
        for (int i = 0; i < arguments.length; i++) {
            parts.add(arguments[i]);
            parts.add(of(constants[i + 1]));
        }
        return join("", parts);
    }

    public static Sql join(String separator, List<Sql> parts) {
        StringJoiner text = new StringJoiner(separator);
        List<Integer> parameters = new ArrayList<>();
        for (Sql part : parts) {
            text.add(part.text);
            parameters.addAll(part.parameters);
        }
        return new Sql(text.toString(), parameters);
    }

    @Override
    public String toString() {
        return text;
    }
}
