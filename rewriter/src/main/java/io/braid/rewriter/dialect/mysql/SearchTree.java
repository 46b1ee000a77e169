package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A binary search among texts, as nested {@code IF}s. The server compares under its own collation, and a later text cannot reach an earlier
 * leaf whatever the boundaries are.
 */
record SearchTree(List<String> boundaries) {
    // The server takes about a kilobyte for each.
    private static final int MOST_BOUNDARIES = 1 << 14;
    // A parameter is repeated in each, and a statement can have only 65,535.
    private static final int MOST_WITH_PARAMETERS = 1 << 9;
    static final int LONGEST_TEXT = 32;
    private static final int BYTES_PER_BOUNDARY = 2 * LONGEST_TEXT + 20;

    static long mostBoundaries(long bytes, Sql image) {
        return Math.min(
                image.parameters().isEmpty()
                        ? MOST_BOUNDARIES
                        : MOST_WITH_PARAMETERS / image.parameters().size(),
                bytes / (BYTES_PER_BOUNDARY + image.text().getBytes(StandardCharsets.UTF_8).length));
    }

    Sql search(Sql image) {
        List<Sql> parts = new ArrayList<>();
        add(image, 0, boundaries.size(), parts);
        return Sql.join("", parts);
    }

    private void add(Sql image, int first, int last, List<Sql> parts) {
        if (first == last) {
            parts.add(Sql.of(String.valueOf(first)));
            return;
        }
        int middle = (first + last) >>> 1;
        parts.addAll(List.of(Sql.of("IF("), image, Sql.of("<" + constant(boundaries.get(middle)) + ",")));
        add(image, first, middle, parts);
        parts.add(Sql.of(","));
        add(image, middle + 1, last, parts);
        parts.add(Sql.of(")"));
    }

    /** A long text is cut short, so that it fits the packet even in hexadecimal. */
    private static String constant(String boundary) {
        String constant = MySqlDialect.string(boundary);
        return constant.length() <= 2 * LONGEST_TEXT
                ? constant
                : constant(boundary.substring(0, boundary.offsetByCodePoints(boundary.length(), -1)));
    }
}
