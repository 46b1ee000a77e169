package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value that Braid has put together from its own text and the user's expressions. Unlike {@link Sql}, it still knows which those are.
 *
 * @param texts what stands before, between and after the operands
 */
public record Expression(List<String> texts, List<Term> operands) {
    private static final Pattern PLACE = Pattern.compile("\\$(\\d)");

    public static Expression of(Term operand) {
        return new Expression(List.of("", ""), List.of(operand));
    }

    public static Expression text(String text) {
        return new Expression(List.of(text), List.of());
    }

    /** Puts the arguments in place of {@code $1}, {@code $2} and so on. The template must be our own text. */
    public static Expression format(String template, Expression... arguments) {
        List<Expression> parts = new ArrayList<>();
        int position = 0;
        for (Matcher place = PLACE.matcher(template); place.find(); position = place.end()) {
            parts.add(text(template.substring(position, place.start())));
            parts.add(arguments[Integer.parseInt(place.group(1)) - 1]);
        }
        parts.add(text(template.substring(position)));
        return join("", parts);
    }

    public static Expression join(String separator, List<Expression> parts) {
        List<String> texts = new ArrayList<>(List.of(""));
        List<Term> operands = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Expression part = parts.get(i);
            int last = texts.size() - 1;
            texts.set(last, texts.get(last) + (i == 0 ? "" : separator) + part.texts.get(0));
            texts.addAll(part.texts.subList(1, part.texts.size()));
            operands.addAll(part.operands);
        }
        return new Expression(List.copyOf(texts), List.copyOf(operands));
    }

    /** This as {@code $1} of a template. */
    public Expression in(String template) {
        return format(template, this);
    }

    /** The user's expression, if it is nothing more. */
    public @Nullable Term asTyped() {
        return texts.equals(List.of("", "")) ? operands.get(0) : null;
    }

    public Sql render(Splice splice) {
        List<Sql> parts = new ArrayList<>(List.of(Sql.of(texts.get(0))));
        for (int i = 0; i < operands.size(); i++) {
            parts.add(splice.render(operands.get(i).span()));
            parts.add(Sql.of(texts.get(i + 1)));
        }
        return Sql.join("", parts);
    }

    @Override
    public String toString() {
        return render(new Splice()).text();
    }
}
