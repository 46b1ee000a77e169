package io.braid.rewriter.lex;

import java.util.Set;

/**
 * How one source divides text into tokens.
 *
 * @param backslashEscapes whether a backslash escapes the next character of a plain string
 */
public record LexicalRules(Family family, boolean backslashEscapes, Set<Feature> features) {
    /** The families differ in their operators, and in what Braid can ask of their servers. */
    public enum Family {
        POSTGRES(Feature.NESTED_COMMENTS, Feature.ESCAPE_STRINGS),
        MYSQL(Feature.HASH_COMMENTS, Feature.DOUBLE_QUOTED_STRINGS),
        STANDARD;

        @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
        private final Set<Feature> features;

        Family(Feature... features) {
            this.features = Set.of(features);
        }
    }

    /** Comments and quotes that only some sources have. */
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
        DELIMITED_STRINGS
    }

    public LexicalRules(Family family, boolean backslashEscapes) {
        this(family, backslashEscapes, family.features);
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }
}
