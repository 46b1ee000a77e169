package io.braid.driver.connector.mysql;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the program has asked of one transaction alone, by {@code SET TRANSACTION}. No variable shows it, and in autocommit the first statement that
 * opens a table uses it up.
 */
final class NextTransaction {
    private static final Pattern MENTION = Pattern.compile("(?i)transaction|tx_");
    // A statement that fails so has not begun a transaction.
    private static final Pattern REJECTED = Pattern.compile("25006|42...|3D000|55000");
    private static final Set<String> OPEN_NO_TABLE = Set.of("set", "use", "show", "do", "get", "select");
    private static final Set<String> WIDER_SCOPES = Set.of("session", "global", "local", "persist");

    private final List<String> statements = new ArrayList<>();
    private boolean isInDoubt;
    private boolean isUnderWay;

    boolean isNone() {
        return statements.isEmpty() && !isInDoubt;
    }

    /** Whether there may be one that cannot be set again. */
    boolean isInDoubt() {
        return isInDoubt;
    }

    boolean maySerialize() {
        return isInDoubt
                || statements.stream()
                        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains("serializable"));
    }

    /** The statements that set it again, unless its transaction has begun. */
    List<String> pending() {
        return isUnderWay ? List.of() : List.copyOf(statements);
    }

    void noteUnderWay() {
        isUnderWay = true;
    }

    /** The driver may or may not have sent a setting that takes the place of one that is pending. */
    void noteUnreadOverride() {
        isInDoubt |= !pending().isEmpty();
    }

    /** Notes one of the program's statements, after it has run. */
    void note(Span statement, @Nullable SQLException failure, boolean isInTransaction) {
        boolean isOpaque = statement.tokens().opaqueReason() != null;
        if (statement.is(0, "set") || isOpaque) {
            noteSetting(statement, failure == null, isOpaque);
        } else if (!isNone() && (statement.mentions("from") || !statement.isAny(0, OPEN_NO_TABLE))) {
            if (isInTransaction) {
                isUnderWay |= statement.is(0, "start") || statement.is(0, "begin");
            } else if (failure == null
                    || !REJECTED.matcher(String.valueOf(failure.getSQLState())).matches()) {
                clear();
            }
        }
    }

    void clear() {
        statements.clear();
        isInDoubt = false;
        isUnderWay = false;
    }

    private void noteSetting(Span statement, boolean succeeded, boolean isOpaque) {
        if (!succeeded
                || !MENTION.matcher(isOpaque ? statement.tokens().text() : statement.text())
                        .find()) {
            return;
        }
        boolean isPlain = statement.is(1, "transaction")
                || (statement.size() == 4
                        && statement.text(1).matches("(?i)@@(tx|transaction)_(isolation|read_only)")
                        && !statement.is(3, TokenKind.PARAMETER));
        boolean isOfSession =
                statement.isAny(1, WIDER_SCOPES) || !statement.text().matches("(?is).*@@(tx|transaction)_.*");
        // The session's own setting takes the place of its like among those pending, and does so again when it is
        // repeated after them.
        boolean isOverride = !statements.isEmpty() && statement.isSequence(1, "session", "transaction");
        if ((isPlain || isOverride) && !isOpaque) {
            statements.add(statement.text());
        } else {
            isInDoubt |= isOpaque || !isOfSession || !statements.isEmpty();
        }
    }
}
