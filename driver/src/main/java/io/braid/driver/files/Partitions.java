package io.braid.driver.files;

import io.braid.driver.support.PercentEscapes;
import io.braid.rewriter.federation.model.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The columns that folders named like {@code year=2025} add, inside a table's own folder. */
public final class Partitions {
    /** What writers call the folder of NULL. */
    public static final List<String> NULLS = List.of("__HIVE_DEFAULT_PARTITION__", "NULL", "");

    private Partitions() {}

    /** One file's values, by their columns' names. The empty text stands for NULL. */
    public static Map<String, String> of(Path file, TableFiles table) throws SQLException {
        Map<String, String> values = new LinkedHashMap<>();
        Path inside = table.entry().path().relativize(file);
        for (int i = 0; i < inside.getNameCount() - 1; i++) {
            String[] parts = inside.getName(i).toString().split("=", 2);
            if (parts.length == 2
                    && !parts[0].isEmpty()
                    && values.put(parts[0], NULLS.contains(parts[1]) ? "" : PercentEscapes.decode(parts[1])) != null) {
                throw table.origin(file)
                        .error("two of its folders give the column " + parts[0] + ". Rename one of them.");
            }
        }
        return values;
    }

    /** A month or a day may have a leading zero, but a longer number with one is a code. */
    public static Type type(Collection<String> values) {
        List<String> present = values.stream().filter(value -> !value.isEmpty()).toList();
        if (!present.isEmpty() && present.stream().allMatch(value -> value.matches("\\d\\d?|-?[1-9]\\d{0,17}"))) {
            return Type.BIGINT;
        }
        Set<Value.Kind> kinds = new HashSet<>();
        present.forEach(value -> kinds.add(PlainValues.kind(value.toCharArray(), 0, value.length())));
        if (kinds.isEmpty()
                || !EnumSet.of(Value.Kind.DATE, Value.Kind.TIMESTAMP).containsAll(kinds)) {
            return Type.TEXT;
        }
        return kinds.contains(Value.Kind.TIMESTAMP) ? Type.TIMESTAMP : Type.DATE;
    }
}
