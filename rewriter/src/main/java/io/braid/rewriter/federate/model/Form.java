package io.braid.rewriter.federate.model;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How an operation is written for each engine, with <code>{0}</code> for its first argument. A null form means that the
 * engine has none with PostgreSQL's meaning. Forms are our own text; the user's values are always arguments.
 */
public record Form(
        String duckDb, @Nullable String postgres, @Nullable String mySql) {
    public static Form everywhere(String form) {
        return new Form(form, form, form);
    }

    public static Form notMySql(String form) {
        return new Form(form, form, null);
    }

    public static Form local(String form) {
        return new Form(form, null, null);
    }

    /** The arguments from {@code first} to {@code end - 1}, as a list. */
    public static String arguments(int first, int end, String separator) {
        return IntStream.range(first, end).mapToObj(i -> "{" + i + "}").collect(Collectors.joining(separator));
    }

    public @Nullable String in(Engine engine) {
        return switch (engine) {
            case DUCKDB -> duckDb;
            case POSTGRES -> postgres;
            case MYSQL -> mySql;
            case WAREHOUSE, OTHER -> null;
        };
    }
}
