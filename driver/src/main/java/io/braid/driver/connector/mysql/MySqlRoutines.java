package io.braid.driver.connector.mysql;

import io.braid.driver.spi.Probe;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Mentions;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether stored functions are free of side effects. The server does not check what one declares, so its body is read. */
record MySqlRoutines(Probe probe, Dialect dialect, LexicalRules rules) {
    private static final Set<String> STATEMENTS =
            Set.of("select insert update delete into call do signal resignal session global savepoint".split(" "));

    void requireHarmless(Set<String> functions) throws SQLException, Declined {
        Set<String> seen = new HashSet<>();
        for (Set<String> next = functions; seen.addAll(next); ) {
            List<List<@Nullable String>> stored = probe.rows(
                    "SELECT ROUTINE_NAME, IF(IS_DETERMINISTIC = 'YES' AND ROUTINE_BODY = 'SQL', ROUTINE_DEFINITION, NULL) FROM information_schema.ROUTINES"
                            + " WHERE ROUTINE_TYPE = 'FUNCTION' AND LOWER(ROUTINE_NAME) IN ("
                            + String.join(", ", Collections.nCopies(next.size(), "?")) + ")",
                    next.toArray(String[]::new));
            next = new HashSet<>();
            for (List<@Nullable String> function : stored) {
                Span body = Lexer.lex(Objects.requireNonNullElse(function.get(1), ""), rules, false)
                        .all();
                Traits traits = Traits.of(body, dialect);
                Declined.unless(
                        !body.isEmpty()
                                && body.tokens().opaqueReason() == null
                                && traits.sideEffect() == null
                                && traits.unrepeatable() == null
                                && !new Mentions(body).hasAny(STATEMENTS),
                        "the stored function " + function.get(0) + " may have side effects",
                        "make it DETERMINISTIC, with no statement that reads or writes a table, and let this account see its body");
                next.addAll(traits.unknownFunctions());
            }
        }
    }
}
