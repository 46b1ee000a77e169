package io.braid.driver.spi;

import io.braid.driver.support.Call;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a source has told one statement across databases of its session and its tables. The statement's next run can plan by the same
 * answers, and confirm them all later, in a round trip that it makes anyway.
 */
public final class CachedAnswers {
    private final Map<String, List<List<@Nullable String>>> answers = new LinkedHashMap<>();
    private boolean isRecalled;
    private boolean isConfirmed;

    /** What was remembered no longer holds. The statement is planned afresh, and the program never sees this. */
    public static final class Outdated extends SQLTransientException {
        private static final long serialVersionUID = 1;

        public Outdated() {
            super(
                    "A table or a setting has changed since the statement last ran.",
                    SqlState.SERIALIZATION_FAILURE.code());
        }
    }

    /** From now on, what has been answered is not asked again. */
    public void recall() {
        isRecalled = true;
        isConfirmed = false;
    }

    public boolean isRecalled() {
        return isRecalled;
    }

    public List<List<@Nullable String>> answer(String question, Call<List<List<@Nullable String>>> ask)
            throws SQLException {
        List<List<@Nullable String>> answer = isRecalled ? answers.get(question) : null;
        if (answer == null) {
            answer = ask.call();
            answers.put(question, answer);
        }
        return answer;
    }

    /** The questions that must be asked again before any row is given. */
    public List<String> unconfirmed() {
        return isRecalled && !isConfirmed ? List.copyOf(answers.keySet()) : List.of();
    }

    /** {@code fresh} gives the present answer to each of the {@link #unconfirmed} questions, in their order. */
    public void confirm(Asker fresh) throws SQLException {
        for (String question : unconfirmed()) {
            if (!fresh.ask(question).equals(answers.get(question))) {
                throw new Outdated();
            }
        }
        isConfirmed = true;
    }

    public interface Asker {
        List<List<@Nullable String>> ask(String question) throws SQLException;
    }
}
