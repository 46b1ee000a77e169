package io.braid.driver.support;

import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** For the parts of JDBC that a driver may lack, and that Braid can do without. */
public final class Unsupported {
    // Hive's driver, for one, says so only in words.
    private static final Pattern WORDS = Pattern.compile("(?i)not (yet )?(supported|implemented)");

    private Unsupported() {}

    /** The answer to a call, if the driver has the method and an answer. */
    public static <T> Optional<T> ask(Question<T> question) throws SQLException {
        try {
            return Optional.ofNullable(question.ask());
        } catch (SQLFeatureNotSupportedException | AbstractMethodError | UnsupportedOperationException lacking) {
            return Optional.empty();
        } catch (SQLException e) {
            if (WORDS.matcher(String.valueOf(e.getMessage())).find()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The name of a catalog or a schema. A driver whose source has none may give an empty one. */
    public static @Nullable String name(Question<String> question) throws SQLException {
        return ask(question).filter(name -> !name.isEmpty()).orElse(null);
    }

    /** A call of a getter. */
    public interface Question<T> {
        @Nullable
        T ask() throws SQLException;
    }
}
