package io.braid.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** A range join over {@code hits} and {@code geo}, as a BI tool would write it for PostgreSQL. */
public record BiQuery(String name, String sql) {
    public static List<BiQuery> all() throws IOException {
        try (InputStream file = BiQuery.class.getResourceAsStream("/bi-shapes.sql")) {
            return Stream.of(new String(file.readAllBytes(), StandardCharsets.UTF_8).split("-- name: ", -1))
                    .skip(1)
                    .map(entry -> entry.split("\n", 2))
                    .map(parts -> new BiQuery(parts[0], parts[1]))
                    .toList();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
