package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a statement reads a table, besides its name and alias.
 *
 * @param choice some of its partitions, or of its history, as typed; or empty
 * @param renames new names for its columns, in parentheses
 */
public record TableForm(
        boolean isOnly,
        String choice,
        @Nullable Sample sample,
        @Nullable Span renames) {
    public static final TableForm PLAIN = new TableForm(false, "", null, null);

    private static final Set<String> INDEX_HINTS = Set.of("use", "force", "ignore");
    private static final Set<String> OF_HISTORY =
            Set.of("all", "as", "of", "between", "and", "from", "to", "timestamp");
    private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d*)?|\\.\\d+");

    /** A {@code TABLESAMPLE} by one of the standard's two methods. */
    public record Sample(
            String method, BigDecimal percent, @Nullable BigDecimal seed) {}

    /** Empty if it has anything that is not known. An index hint changes no row, so it is left out. */
    public static Optional<TableForm> of(From.Table table) {
        Span span = table.span();
        Span rest = span.rest(table.name().span().to() - span.from());
        rest = rest.rest(rest.is(0, ")") || rest.is(0, "*") ? 1 : 0);
        int end = rest.isSequence(0, "partition", "(") ? rest.skip(1) : 0;
        if (rest.isSequence(end, "for", "system_time")) {
            end += 2;
            while (rest.is(end, TokenKind.STRING) || (rest.isAny(end, OF_HISTORY) && !startsAlias(rest, end))) {
                end++;
            }
        }
        String choice = rest.slice(0, end).toString();
        rest = rest.rest(end);
        if (table.alias() != null) {
            int alias = rest.is(0, "as") ? 1 : 0;
            if (!rest.isName(alias) || !Identifier.at(rest, alias).equals(table.alias())) {
                return Optional.empty();
            }
            rest = rest.rest(alias + 1);
        }
        Span renames = rest.is(0, "(") ? rest.slice(0, rest.skip(0)) : null;
        rest = rest.rest(renames == null ? 0 : renames.size());
        while (rest.isAny(0, INDEX_HINTS) && rest.find("(") > 0) {
            rest = rest.rest(rest.skip(rest.find("(")));
        }
        Sample sample = sample(rest);
        return sample != null || rest.isEmpty()
                ? Optional.of(new TableForm(span.is(0, "only"), choice, sample, renames))
                : Optional.empty();
    }

    /** Whether it reads all the rows that the table itself holds now. */
    public boolean isWhole() {
        return choice.isEmpty() && sample == null;
    }

    private static boolean startsAlias(Span text, int index) {
        return text.is(index, "as") && !text.is(index + 1, "of");
    }

    private static @Nullable Sample sample(Span text) {
        boolean hasSeed = text.isSequence(5, "repeatable", "(");
        boolean isKnown = text.is(0, "tablesample")
                && (text.is(1, "bernoulli") || text.is(1, "system"))
                && text.is(2, "(")
                && text.size() == (hasSeed ? 9 : 5)
                && NUMBER.matcher(text.text(3)).matches()
                && (!hasSeed || NUMBER.matcher(text.text(7)).matches());
        return isKnown
                ? new Sample(text.text(1), new BigDecimal(text.text(3)), hasSeed ? new BigDecimal(text.text(7)) : null)
                : null;
    }
}
