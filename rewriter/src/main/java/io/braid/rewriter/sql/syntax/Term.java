package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An expression as it was typed. The default methods are patterns, which give nothing for a term of another shape. */
public sealed interface Term extends Node {
    /** A name that stands for a value. Within an {@link Opaque} it may also be a keyword. */
    record Column(Name name) implements Term {
        @Override
        public Span span() {
            return name.span();
        }

        /** Whether it is MySQL's {@code "text"}, which is a string unless {@code sql_mode} says otherwise. */
        public boolean mayBeString() {
            return span().size() == 1 && span().is(0, TokenKind.NAME_OR_STRING);
        }
    }

    /** {@code *} or {@code t.*}. */
    record Star(Span span) implements Term {}

    record Literal(Span span, Kind kind) implements Term {
        public enum Kind {
            NULL,
            BOOLEAN,
            NUMBER,
            STRING,
            /** Bytes in hexadecimal or binary digits, which MySQL may take for a number. */
            BYTES
        }
    }

    /** A {@code ?}, counted from 1. */
    record Parameter(Span span, int number) implements Term {}

    /** A session's variable. */
    record Variable(Span span) implements Term {}

    /** Keywords in an operand's place, such as {@code current_date}, an interval's unit or the field of {@code extract}. */
    record Word(Span span) implements Term {}

    /**
     * An operator with its operands.
     *
     * @param operator in lower case, as in {@code <=}, {@code and}, {@code not between}, {@code is null} or {@code = any}. Those of
     *     {@code in} are the value and then the list, or a {@link Subquery}. {@code exists}, {@code row}, {@code array},
     *     {@code interval}, {@code collate}, a subscript's {@code []} and JDBC's {@code fn} count as operators too.
     */
    record Operation(Span span, String operator, List<Term> operands) implements Term {
        @Override
        public List<Node> children() {
            return Collections.unmodifiableList(operands);
        }

        /** Where one of its operands stands, with any parentheses. */
        public Span place(int index) {
            return operands.get(index).span().withParenthesesIn(span);
        }
    }

    /**
     * A call of a function.
     *
     * @param keywords those among its arguments in lower case, such as {@code distinct} or {@code leading from}, with any commas
     * @param orderBy the sort among its arguments, or else that of {@code WITHIN GROUP}
     */
    record Call(
            Span span,
            Name name,
            String keywords,
            List<Term> arguments,
            List<SortItem> orderBy,
            boolean isWithinGroup,
            @Nullable Term filter,
            @Nullable Window window)
            implements Term {
        private static final Pattern IGNORES_REPEATS =
                Pattern.compile("min|max|bool_and|bool_or|every|bit_and|bit_or|any_value|grouping|rollup|cube|sets");

        @Override
        public List<Node> children() {
            return Node.listOf(arguments, orderBy, filter, window);
        }

        /** Its name in lower case, with any schema and quotes. */
        public String function() {
            return name.toString().toLowerCase(Locale.ROOT);
        }

        public boolean isDistinct() {
            return keywords.startsWith("distinct");
        }

        /** Whether, as an aggregate, it gives the same however often each row comes. */
        public boolean ignoresRepeats() {
            return isDistinct()
                    || IGNORES_REPEATS
                            .matcher(name.last().text().toLowerCase(Locale.ROOT))
                            .matches();
        }

        /** Whether it has nothing but arguments. */
        public boolean isPlain() {
            return !isDistinct()
                    && !keywords.startsWith("all")
                    && orderBy.isEmpty()
                    && filter == null
                    && window == null;
        }
    }

    /** {@code CAST(x AS type)}, {@code x::type}, {@code type 'text'} or one of JDBC's escapes for a time. */
    record Cast(Span span, Term operand, TypeName type) implements Term {
        @Override
        public List<Node> children() {
            return List.of(operand);
        }

        /** Whether it is written as a constant of its type. */
        public boolean isLiteral() {
            return type.span().from() < operand.span().from();
        }
    }

    /** With a {@code subject}, the {@code tests} are values to compare with that. */
    record Case(
            Span span,
            @Nullable Term subject,
            List<Term> tests,
            List<Term> results,
            @Nullable Term otherwise) implements Term {
        @Override
        public List<Node> children() {
            return Node.listOf(subject, tests, results, otherwise);
        }
    }

    /** Its span has its parentheses. */
    record Subquery(Span span, QueryNode query) implements Term {
        @Override
        public List<Node> children() {
            return List.of(query);
        }
    }

    /** Syntax that is not understood, or whose grouping depends on the server's settings. It may do anything with its children. */
    record Opaque(Span span, List<Node> children) implements Term {}

    default boolean is(String operator) {
        return this instanceof Operation operation && operation.operator.equals(operator);
    }

    /** The operands, if it is one of these operators. */
    default List<Term> operandsOf(String... operators) {
        return this instanceof Operation operation && List.of(operators).contains(operation.operator)
                ? operation.operands
                : List.of();
    }

    /** The same for an operator that stands between just two. */
    default List<Term> sidesOf(String... operators) {
        List<Term> operands = operandsOf(operators);
        return operands.size() == 2 ? operands : List.of();
    }

    /** The call, if it is a {@linkplain Call#isPlain plain} one of these functions. */
    default Optional<Call> callOf(String... functions) {
        return this instanceof Call call && call.isPlain() && List.of(functions).contains(call.function())
                ? Optional.of(call)
                : Optional.empty();
    }

    default List<Term> argumentsOf(String... functions) {
        return callOf(functions).map(Call::arguments).orElse(List.of());
    }

    /** The name, if it is surely a column. */
    default @Nullable Name columnName() {
        return this instanceof Column column && !column.mayBeString() ? column.name : null;
    }

    /** All that stands before the last dot of a column or a star, if it has one. */
    default @Nullable Name qualifier() {
        boolean isQualified = (this instanceof Column || this instanceof Star) && span().size() > 1;
        return isQualified ? new Name(span().slice(0, span().size() - 2)) : null;
    }

    /** The name, if it is one with no qualifier. */
    default @Nullable Identifier bareName() {
        return this instanceof Column column && column.name.qualifier() == null ? column.name.last() : null;
    }

    default boolean is(Literal.Kind kind) {
        return this instanceof Literal literal && literal.kind == kind;
    }

    /** The value of a plain {@code 'string'}. */
    default @Nullable String string() {
        return Literals.string(span());
    }

    /** The value of a whole number of at most 18 digits. */
    default OptionalLong count() {
        return Literals.count(span());
    }

    /** The text in lower case of a constant, a keyword or a bare name; empty for anything else. */
    default String spelling() {
        return this instanceof Literal || this instanceof Word || bareName() != null
                ? span().toString().toLowerCase(Locale.ROOT)
                : "";
    }

    /** The parts of a condition that must all hold. */
    default List<Term> conjuncts() {
        return is("and")
                ? operandsOf("and").stream()
                        .flatMap(part -> part.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    /** Renders it so that it can stand beside an {@code AND}. */
    default Sql asConjunct(Splice splice) {
        Sql sql = splice.render(span());
        return is("or") || this instanceof Opaque ? Sql.format("(%s)", sql) : sql;
    }

    /** Whether they differ only in spaces, comments, the case of unquoted words and the form of a cast. Two parameters never are the same. */
    default boolean isSameAs(Term other) {
        if (this instanceof Cast a && other instanceof Cast b) {
            return a.operand.isSameAs(b.operand) && areSame(a.type.span(), b.type.span());
        }
        return areSame(span(), other.span());
    }

    private static boolean areSame(Span a, Span b) {
        return a.size() == b.size()
                && IntStream.range(0, a.size())
                        .allMatch(i -> !a.is(i, TokenKind.PARAMETER)
                                && (a.text(i).equals(b.text(i))
                                        || (ignoresCase(a, i) && a.text(i).equalsIgnoreCase(b.text(i)))));
    }

    private static boolean ignoresCase(Span span, int index) {
        return span.isName(index)
                && !Identifier.at(span, index).isQuoted()
                && !(span.is(index + 1, ".") && span.has(LexicalRules.Feature.CASE_SENSITIVE_ALIASES));
    }
}
