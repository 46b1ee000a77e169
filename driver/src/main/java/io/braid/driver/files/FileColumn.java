package io.braid.driver.files;

import io.braid.rewriter.federation.model.Type;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table of files.
 *
 * @param whyUnreadable the error for a statement that reads it
 * @param whyUnordered the error for one that sorts it or computes with it, as it is a text only because some of its values are
 * @param isEmpty whether it has no values, and so could be of any type
 */
public record FileColumn(
        String name,
        Type type,
        @Nullable String whyUnreadable,
        @Nullable String whyUnordered,
        boolean isEmpty) {
    public FileColumn(String name, Type type) {
        this(name, type, null, null, false);
    }

    public FileColumn unreadable(SQLException why) {
        return new FileColumn(name, type, why.getMessage(), null, false);
    }
}
