package io.braid.rewriter.federation.model;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;

/** The errors of a federated statement, with PostgreSQL's SQLStates. */
public final class Errors {
    private static final String REMEDY = " Put it in a view at its source.";

    private Errors() {}

    /** Turns what the binder says of SQL that it cannot follow into a reason, and throws any other error. */
    public static Declined decline(SQLException refusal) throws SQLException {
        boolean isOurs = refusal instanceof SQLFeatureNotSupportedException
                || refusal instanceof SQLSyntaxErrorException
                || refusal instanceof SQLDataException
                || SqlState.PROGRAM_LIMIT_EXCEEDED.isOf(refusal);
        if (!isOurs) {
            throw refusal;
        }
        return new Declined(
                String.valueOf(refusal.getMessage()).replace(REMEDY, "").replaceFirst("\\.$", ""));
    }

    public static SQLException unsupported(Object what) {
        return new SQLFeatureNotSupportedException(
                "Braid cannot compute " + what + " exactly across databases." + REMEDY,
                SqlState.FEATURE_NOT_SUPPORTED.code());
    }

    public static SQLException unsupportedInFrom(From from) {
        return unsupported("\"" + from.span() + "\" in FROM");
    }

    /** For the order of a column that is {@link Catalog.Quirk#MIXED}. */
    public static SQLException mixed(Catalog.StoredColumn column) {
        return new SQLFeatureNotSupportedException(
                requireNonNull(column.declared()).typeDefinition(), SqlState.FEATURE_NOT_SUPPORTED.code());
    }

    public static SQLException lossy(String column, Type type, Exception cause) {
        return new SQLDataException(
                "A value of " + column + " cannot cross databases as " + type
                        + " without loss. Filter it out, or convert it in a view at its source.",
                SqlState.OUT_OF_RANGE.code(),
                cause);
    }

    public static SQLException tooLarge(String why) {
        return new SQLNonTransientException(
                "Braid cannot run this across databases: " + why + ". Put part of it in a view.",
                SqlState.PROGRAM_LIMIT_EXCEEDED.code());
    }

    public static SQLException syntax(Span near) {
        return new SQLSyntaxErrorException(
                "Braid cannot read this statement across databases, "
                        + (near.isEmpty()
                                ? "at the end of a clause."
                                : "near \"" + near.slice(0, Math.min(8, near.size())) + "\"."),
                SqlState.SYNTAX_ERROR.code());
    }

    public static SQLException mismatch(String operation, Type a, Type b) {
        return new SQLSyntaxErrorException(
                operation + " cannot take " + a + " and " + b + ". Add a cast.", SqlState.UNDEFINED_FUNCTION.code());
    }

    public static SQLException invalid(String message, String sqlState) {
        return new SQLSyntaxErrorException(message, sqlState);
    }
}
