package io.braid.rewriter.federation.model;

import java.sql.SQLException;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The connection's own server, as the one that takes other catalogs' rows and finishes the statement. The driver implements it. */
public interface Host {
    /** What a column loses on its way, and the statement must make up for or do without. */
    enum Lack {
        /** An enum arrives as text, which has another order. */
        LABEL_ORDER,
        /** A text that ignores letter case arrives as one that does not. */
        CASE_BLINDNESS,
        /** Its order is unknown here, though its equality is the usual one. */
        ORDER,
        /** Nothing is known of it but its text. */
        TYPE,
        /** A number that also serves as a condition arrives as a number. */
        TRUTH,
        /** The zero date is no date here. */
        ZERO_DATE,
        /** A set arrives as the text of its members, which is not the number of their bits. */
        MEMBERS,
        /** Bits arrive as a number, which has another text. */
        BYTES,
        /** It arrives as its text, which has its equality, but neither its order nor its arithmetic. */
        VALUE,
        /** An instant arrives as the session's local time, which two instants share when clocks are put back. */
        INSTANT,
        /** A text would sort otherwise than the numbers or dates that it seems to hold. */
        MIXED
    }

    /**
     * A catalog's column, as the host is to see it.
     *
     * @param type the type in which its values are read
     * @param declaration its type in the host's SQL
     * @param reader selects it at its source, with <code>{0}</code> for the stored column; null for the usual way
     * @param conversion from the source's text of a value to the host's; it throws if the value would change
     */
    record ShippedColumn(
            String name,
            Type type,
            String declaration,
            @Nullable String collation,
            @Nullable String reader,
            UnaryOperator<String> conversion,
            @Nullable Lack lack) {
        public ShippedColumn named(String other) {
            return new ShippedColumn(other, type, declaration, collation, reader, conversion, lack);
        }

        public ShippedColumn converting(UnaryOperator<String> other) {
            return new ShippedColumn(name, type, declaration, collation, reader, other, lack);
        }
    }

    /** What holds for all of some functions. A scalar one gives a value for each row, and has no effect. */
    record Calls(boolean areBuiltIn, boolean areScalar, boolean areImmutable) {
        public static final Calls NONE = new Calls(true, true, true);
    }

    Meaning meaning() throws SQLException;

    HostSyntax syntax();

    /** {@code source} is null for a value that the local engine or a pushed aggregate computes. */
    ShippedColumn adopt(Catalog.StoredColumn column, @Nullable Catalog source) throws SQLException;

    /** Whether shipped texts would get a character set that lacks some characters. */
    default boolean hasNarrowTexts() throws SQLException {
        return false;
    }

    /** If so, it is told each own column that one is joined to, as no index on the narrower of two texts can serve their join. */
    default void noteJoined(Catalog.StoredColumn own) {}

    /** Whether a statement can check for itself that the own tables have no other join keys than were sent. If not, it needs a snapshot. */
    default boolean guardsKeys() {
        return false;
    }

    /** Whether a small whole number, divided by a decimal 1 with so many zeros, loses no digit. */
    default boolean dividesExactly(int zeros) throws SQLException {
        return true;
    }

    /** The session's time zone, as the server names it. */
    default String zone() throws SQLException {
        return "";
    }

    /** Asks about functions that the dialect does not know. */
    Calls calls(Set<String> functions) throws SQLException;
}
