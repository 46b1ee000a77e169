package io.braid.driver.connector.mysql;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The tables into which the present transaction may have put values that no other connection can see. */
final class WrittenTables {
    private static final Set<String> ADD_NO_VALUE = Set.of(
            "select", "delete", "set", "show", "use", "start", "begin", "savepoint", "release", "rollback", "commit");
    private static final Set<String> NAME_THEIR_TARGETS = Set.of("insert", "replace", "update", "create");
    private static final Set<String> AFTER_TARGETS = Set.of("(", "select", "with", "values", "value", "set");
    private static final int MOST_NAMES = 1_000;

    private final Set<String> names = new HashSet<>();
    private boolean isAny;
    private boolean mayHaveRemoved;

    void note(Span statement) {
        mayHaveRemoved |= statement.is(0, "delete") || (statement.is(0, "set") && statement.mentions("("));
        if (isAny || statement.isEmpty() || statement.isAny(0, ADD_NO_VALUE)) {
            return;
        }
        isAny = !statement.isAny(0, NAME_THEIR_TARGETS) || names.size() > MOST_NAMES;
        for (int i = 1; i < statement.size() && !statement.isAny(i, AFTER_TARGETS); i++) {
            if (statement.isName(i)) {
                names.add(fold(Identifier.at(statement, i)));
            }
        }
    }

    void noteAny() {
        isAny = true;
    }

    void clear() {
        names.clear();
        isAny = false;
        mayHaveRemoved = false;
    }

    /** Whether the transaction is known to have changed nothing. */
    boolean isEmpty() {
        return !isAny && !mayHaveRemoved && names.isEmpty();
    }

    boolean mayBeAmong(List<Name> tables) {
        return isAny || tables.stream().anyMatch(table -> names.contains(fold(table.last())));
    }

    private static String fold(Identifier name) {
        return name.value().toLowerCase(Locale.ROOT);
    }
}
