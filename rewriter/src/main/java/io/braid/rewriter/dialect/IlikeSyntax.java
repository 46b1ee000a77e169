package io.braid.rewriter.dialect;

import java.util.function.UnaryOperator;

/**
 * The pieces from which {@code ILIKE} is written as {@code LIKE}.
 *
 * @param foldPrefix with {@code foldSuffix}, turns an expression into lower-case text that compares exactly
 * @param literal writes a string
 */
public record IlikeSyntax(String foldPrefix, String foldSuffix, UnaryOperator<String> literal) {}
