package io.braid.rewriter.sql.lexer;

/** What a token is. Whitespace and comments are not tokens. */
public enum TokenKind {
    /** A keyword or an unquoted name. */
    WORD,
    /** A quoted name, or any word after a dot: never a keyword. */
    NAME,
    /** {@code "text"} on MySQL, which is a name or a string according to {@code sql_mode}. */
    NAME_OR_STRING,
    STRING,
    NUMBER,
    PARAMETER,
    /** A session variable, such as {@code @total}. */
    VARIABLE,
    SYMBOL
}
