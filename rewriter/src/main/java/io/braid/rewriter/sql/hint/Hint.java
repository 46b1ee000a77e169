package io.braid.rewriter.sql.hint;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The names of the table hints. */
public enum Hint {
    FETCH_SIZE("fetchSize"),
    NUM_PARTITIONS("numPartitions"),
    PARTITION_COLUMN("partitionColumn"),
    LOWER_BOUND("lowerBound"),
    UPPER_BOUND("upperBound"),
    PARTITION_SIZE("partition_size_in_mb"),
    SNAPSHOT("snapshot");

    private final String spelling;

    Hint(String spelling) {
        this.spelling = spelling;
    }

    /** Finds a hint by its name in any letter case, or says which was probably meant. */
    public static Hint named(String name) throws SQLException {
        Optional<Hint> hint = find(name);
        if (hint.isEmpty()) {
            List<String> names = Stream.of(values()).map(Hint::toString).toList();
            throw Hints.invalid("Unknown hint '" + name + "'. Did you mean '" + Spelling.nearest(name, names)
                    + "'? The hints are " + String.join(", ", names) + ".");
        }
        return hint.get();
    }

    public static Optional<Hint> find(String name) {
        String bare = name.strip().replaceFirst("(?i)^braid\\.", "");
        return Stream.of(values())
                .filter(hint -> hint.spelling.equalsIgnoreCase(bare))
                .findFirst();
    }

    @Override
    public String toString() {
        return spelling;
    }
}
