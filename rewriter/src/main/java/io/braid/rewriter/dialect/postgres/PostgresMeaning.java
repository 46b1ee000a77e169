package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.spi.Overloads;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The typed tree was modelled on PostgreSQL, so this names only what it approximates, and what depends on the server.
 *
 * @param sortsByCodePoint whether the database's own collation does
 * @param printsPlainly whether floats are printed in full, and binary values in hex
 * @param readsPlainly whether {@code NULL} and the texts of arrays and intervals have their usual meanings
 * @param added the forms that may take the place of built-in operators, functions and casts
 */
public record PostgresMeaning(
        Catalog own, boolean sortsByCodePoint, boolean printsPlainly, boolean readsPlainly, Overloads added)
        implements Meaning {

    @Override
    public boolean isExacting() {
        return true;
    }

    @Override
    public boolean keepsScales() {
        return true;
    }

    @Override
    public Optional<String> misread(Span text) {
        return added.firstIn(text);
    }

    @Override
    public boolean agreesOnTerm(Term term, @Nullable Node parent) {
        return readsPlainly || !term.is(Term.Literal.Kind.NULL);
    }

    @Override
    public boolean agreesOnLiteral(String literal, Type type) {
        return readsPlainly || !(literal.equalsIgnoreCase("null") || (type.is(Kind.INTERVAL) && literal.contains("-")));
    }

    /** Another kind of source has its own text for JSON or an address. */
    @Override
    public boolean agreesOnColumn(Catalog.StoredColumn column, Catalog source) throws SQLException {
        if (source.equals(own)
                && !printsPlainly
                && (column.type().isFloat() || column.type().is(Kind.OPAQUE))) {
            return false;
        }
        return !column.type().is(Kind.OPAQUE) || source.equals(own) || source.isAlike();
    }

    @Override
    public boolean agreesOnCall(Expr.Call call) throws SQLException {
        Type from = call.arguments().isEmpty() ? call.type() : call.typeOf(0);
        return switch (call.operator()) {
            case QUOTIENT, ROUNDED_PRODUCT -> false;
            case TO_NUMERIC -> from.isExact();
            case TO_TEXT -> !from.isTime();
            case ARITHMETIC -> !call.type().isFloat();
            case EXTRACT -> ((PostgresDialect) own.dialect()).extractsExactly();
            case ORDERED, QUANTIFIED, EXTREME -> agreesOnOrder(from);
            case ILIKE, ILIKE_COMPUTED -> own.hasUnicodeCase();
            case FUNCTION ->
                call.name().matches("lower|upper")
                        ? own.hasUnicodeCase()
                        : !call.name().equals("ln");
            // The last digits of a sum of floats follow from the order of its rows.
            case AGGREGATE ->
                call.name().matches("min|max")
                        ? agreesOnOrder(from)
                        : !call.type().isFloat();
            case ORDERED_AGGREGATE, WINDOW ->
                !(from.isFloat() && call.name().matches("sum|avg"))
                        && call.arguments().stream().map(Expr::type).allMatch(this::agreesOnOrder);
            default -> true;
        };
    }

    @Override
    public boolean agreesOnOrder(Type type) {
        return sortsByCodePoint || !type.isCollated();
    }

    @Override
    public boolean agreesOnText(Type type) {
        return !type.is(Kind.INTERVAL) && (printsPlainly || !(type.isFloat() || type.is(Kind.BINARY)));
    }
}
