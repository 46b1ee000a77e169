package io.braid.rewriter.sql.lexer;

import java.util.Set;

/**
 * How one source divides text into tokens.
 *
 * @param backslashEscapes whether a backslash escapes the next character of a plain string
 */
public record LexicalRules(boolean backslashEscapes, Set<Feature> features) {
    /** Comments, quotes and operators that only some sources have. */
    public enum Feature {
        NESTED_COMMENTS,
        HASH_COMMENTS,
        SLASH_COMMENTS,
        /** {@code [name]} */
        BRACKET_NAMES,
        DOUBLE_QUOTED_STRINGS,
        /** {@code E'\n'} */
        ESCAPE_STRINGS,
        /** {@code r'\'} */
        RAW_STRINGS,
        /** {@code '''it's'''} */
        TRIPLE_QUOTED_STRINGS,
        /** {@code q'[it's]'} */
        DELIMITED_STRINGS,
        /** Any run of operator characters is one operator, even with a backtick or {@code @}; and {@code ??} is one of them. */
        USER_OPERATORS,
        /** There is no {@code XOR}, and no {@code LIMIT 5, 10}. */
        STRICT_GRAMMAR,
        /** {@code --} needs a space after it, so that {@code 5--1} is arithmetic, and only a line feed ends it. */
        SPACED_COMMENTS,
        /** A comment may be code, and never nests. */
        EXECUTABLE_COMMENTS,
        /** {@code $} is a letter. */
        DOLLAR_NAMES,
        /** A backslash escape is a letter such as {@code n}, or else stands for the next character. */
        LETTER_ESCAPES,
        /** {@code INTERVAL 1 + 1 DAY} */
        COMPUTED_INTERVALS,
        /** {@code ||}, {@code &&} and {@code :=} may bind more loosely than {@code AND}. */
        SYMBOLIC_LOGIC,
        CASE_SENSITIVE_ALIASES
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }
}
