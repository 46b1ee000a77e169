package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a connection's own database agrees with the typed tree. Whatever it does not agree on is left to that database. The defaults
 * are for connections that cannot finish a statement, on which the tree is the meaning.
 */
public interface Meaning {
    Meaning OF_THE_TREE = new Meaning() {};

    /** Whether there is a server that has the last word, so that an answer must be exact down to its printed text. */
    default boolean isExacting() {
        return false;
    }

    /** A part of a text that the server may read otherwise than the binder does, if there is one. */
    default Optional<String> misread(Span text) {
        return Optional.empty();
    }

    /** Whether the functions, casts and comparisons that SQL has built in keep their usual meanings in a text. */
    default boolean keepsBuiltIns(Span text) {
        return misread(text).isEmpty();
    }

    /** Whether the server reads one term as the binder does, in its place. */
    default boolean agreesOnTerm(Term term, @Nullable Node parent) {
        return true;
    }

    /** Whether a string stands for the same value of this type. */
    default boolean agreesOnLiteral(String literal, Type type) {
        return true;
    }

    default boolean agreesOnColumn(Catalog.StoredColumn column, Catalog source) throws SQLException {
        return true;
    }

    default boolean agreesOnCall(Expr.Call call) throws SQLException {
        return true;
    }

    default boolean agreesOnEquality(Type type) {
        return true;
    }

    default boolean agreesOnOrder(Type type) {
        return true;
    }

    /** Whether the server prints a value of this type as the local engine's is printed. */
    default boolean agreesOnText(Type type) {
        return true;
    }

    /** Whether an item of a select list has the same type and digits by every plan of the server's. */
    default boolean agreesOnItem(Expr item) {
        return true;
    }

    /** Whether {@code sum / count} is rounded at once, where {@code avg} keeps more digits for what is computed from it. */
    default boolean roundsQuotients() {
        return false;
    }

    /** Whether each decimal has a scale of its own, where the tree has one for an expression. */
    default boolean keepsScales() {
        return false;
    }

    /** Whether only the server may compute an expression that has no column in it. */
    default boolean computesConstants() {
        return false;
    }

    /** The type in which whole numbers of this type are added and multiplied. */
    default Type arithmeticOn(Type integer) {
        return integer;
    }

    /** Whether {@code BETWEEN} brings all three operands to one type, and not two at a time. */
    default boolean comparesBoundsAlike() {
        return false;
    }

    default boolean sortsNullsFirst() {
        return false;
    }

    /** Whether a {@code GROUP BY} with no {@code ORDER BY} sorts. */
    default boolean sortsGroups() {
        return false;
    }

    /** Whether a query that groups by a primary key may for that reason select its table's other columns. */
    default boolean knowsKeys() {
        return true;
    }

    /** Whether a column that equals a grouped one counts as grouped. */
    default boolean infersDependencies() {
        return false;
    }

    /** Whether the columns that {@code USING} merges are those of the table that the join keeps, in its order, and come before that table's others. */
    default boolean mergesByKeptTable() {
        return false;
    }

    /** Whether a token that could be a name or a string is a name. */
    default boolean quotesNames() {
        return false;
    }

    /** For a comparison that it does not agree on, a condition that keeps at least the server's rows. */
    default Optional<Expr> loosen(Expr.Call comparison) {
        return Optional.empty();
    }

    /** A condition that keeps at least the rows in which a text equals one of these, which another column holds. */
    default Optional<Expr> isAmong(Expr.Ref text, List<String> keys, Catalog.@Nullable StoredColumn holder) {
        Type type = text.type().is(Type.Kind.ENUM) ? Type.TEXT : text.type();
        return Optional.of(Expr.isIn(
                text,
                keys.stream()
                        .map(key -> new Expr.Constant(type, type.is(Type.Kind.CHAR) ? Type.withoutPadding(key) : key))
                        .toList()));
    }
}
