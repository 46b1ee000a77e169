package io.braid.rewriter.lex;

/**
 * How one source divides text into tokens.
 *
 * @param backslashEscapes whether a backslash escapes the next character of a plain string
 */
public record LexicalRules(Family family, boolean backslashEscapes) {
    /** The families differ in their comments, quotes and logical operators. */
    public enum Family {
        POSTGRES,
        MYSQL,
        STANDARD
    }
}
