package io.braid.rewriter.spi;

import java.util.function.UnaryOperator;

/**
 * The pieces from which {@code ILIKE} is written as {@code LIKE}.
 *
 * @param foldPrefix with {@code foldSuffix}, turns an expression into lower-case text that compares exactly
 * @param literal writes a string
 * @param reusesSubqueries whether the source reuses a subquery's result for outer values that its collation calls equal
 */
public record IlikeSyntax(
        String foldPrefix, String foldSuffix, UnaryOperator<String> literal, boolean reusesSubqueries) {}
