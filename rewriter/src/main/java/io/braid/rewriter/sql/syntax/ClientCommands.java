package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.ClientCommand.CopyFormat;
import io.braid.rewriter.sql.syntax.ClientCommand.CopyOptions;
import io.braid.rewriter.sql.syntax.ClientCommand.Simple;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a {@link ClientCommand} from the tokens. The server checks the statement, so a malformed one need only not be mistaken. */
public final class ClientCommands {
    private static final Set<String> STRING_OPTIONS = Set.of("delimiter", "null", "quote", "escape");
    // The server writes the header itself.
    private static final Set<String> WITHOUT_EFFECT =
            Set.of("with ( ) , as format header true false on off".split(" "));

    private final Naming naming;

    public ClientCommands(Naming naming) {
        this.naming = naming;
    }

    /** The statement has no semicolon at its end. */
    public ClientCommand of(Span statement) {
        if (!statement.is(0, TokenKind.WORD)) {
            return Simple.OTHER;
        }
        int last = statement.size() - 1;
        return switch (statement.lowerText(0)) {
            case "begin", "start" -> Simple.BEGIN;
            case "commit", "end", "rollback", "abort" -> ending(statement);
            case "prepare" ->
                statement.is(1, "transaction") && statement.is(2, TokenKind.STRING)
                        ? Simple.END
                        : new ClientCommand.Deallocate(name(statement, Math.min(1, last)));
            case "deallocate" -> new ClientCommand.Deallocate(statement.is(last, "all") ? null : name(statement, last));
            case "close" -> new ClientCommand.Close(statement.is(last, "all") ? null : name(statement, last));
            case "discard" -> statement.is(1, "all") ? Simple.DISCARD : Simple.OTHER;
            case "declare" -> declare(statement);
            case "fetch", "move" ->
                new ClientCommand.Fetch(name(statement, last), count(statement), statement.is(0, "move"));
            case "copy" -> copy(statement);
            default -> Simple.OTHER;
        };
    }

    /** {@code COPY table (columns) TO STDOUT} with a query in the table's place; empty for any other statement. */
    public static Optional<String> asCopyOfQuery(Span statement) {
        if (!statement.is(0, "copy") || !statement.isName(1)) {
            return Optional.empty();
        }
        int name = Name.end(statement, 1);
        boolean hasColumns = statement.is(name, "(");
        int end = hasColumns ? statement.skip(name) : name;
        return statement.isSequence(end, "to", "stdout")
                ? Optional.of(
                        "COPY (SELECT " + (hasColumns ? statement.inside(name).text() : "*") + " FROM "
                                + statement.slice(1, name).text() + ") "
                                + statement.rest(end).text())
                : Optional.empty();
    }

    private static ClientCommand ending(Span statement) {
        if (statement.mentions("to") || statement.mentions("prepared")) {
            return Simple.OTHER;
        }
        return statement.mentions("chain") && !statement.mentions("no") ? Simple.CHAIN : Simple.END;
    }

    private ClientCommand declare(Span statement) {
        int end = statement.find("for");
        if (end < 3 || end == statement.size() - 1) {
            return Simple.OTHER;
        }
        Span options = statement.slice(2, end);
        return new ClientCommand.Declare(
                name(statement, 1),
                options.mentions("binary"),
                options.mentions("scroll") && !options.mentions("no"),
                options.mentions("with"),
                statement.rest(end + 1));
    }

    private static OptionalLong count(Span statement) {
        int end = statement.size() - (statement.isAny(statement.size() - 2, Set.of("from", "in")) ? 2 : 1);
        int start = statement.is(1, "forward") && end > 1 ? 2 : 1;
        Span count = statement.slice(Math.min(start, end), end);
        if (count.isEmpty() || (count.size() == 1 && count.is(0, "next"))) {
            return OptionalLong.of(1);
        }
        if (count.size() == 1 && count.is(0, "all")) {
            return OptionalLong.of(Long.MAX_VALUE);
        }
        OptionalLong rows = Literals.count(count);
        return rows.orElse(0) > 0 ? rows : OptionalLong.empty();
    }

    private static ClientCommand copy(Span statement) {
        boolean hasQuery = statement.is(1, "(") && statement.skip(1) > 3;
        return hasQuery && statement.isSequence(statement.skip(1), "to", "stdout")
                ? new ClientCommand.CopyOut(statement.inside(1), options(statement.rest(statement.skip(1) + 2)))
                : Simple.COPY;
    }

    /** In parentheses, or in the older form without. */
    private static @Nullable CopyOptions options(Span text) {
        CopyFormat format = CopyFormat.TEXT;
        Map<String, String> strings = new TreeMap<>();
        for (int i = 0; i < text.size(); i++) {
            int value = text.is(i + 1, "as") ? i + 2 : i + 1;
            String word = text.lowerText(i).replaceAll("['\"]", "");
            if (text.isSequence(i, "force_quote", "*") || text.isSequence(i, "force", "quote", "*")) {
                i += text.is(i, "force") ? 2 : 1;
            } else if (text.isAny(i, STRING_OPTIONS) && text.is(value, TokenKind.STRING)) {
                strings.put(word, text.text(value));
                i = value;
            } else if (word.matches("text|csv|binary")) {
                format = CopyFormat.valueOf(word.toUpperCase(Locale.ROOT));
            } else if (text.is(i, "encoding") && text.is(value, TokenKind.STRING)) {
                if (!text.lowerText(value).matches("'utf-?8'")) {
                    return null;
                }
                i = value;
            } else if (!text.isAny(i, WITHOUT_EFFECT) && !word.matches("[01]")) {
                return null;
            }
        }
        return new CopyOptions(format, text.mentions("*"), strings);
    }

    private String name(Span statement, int index) {
        return naming.fold(Identifier.at(statement, index));
    }
}
