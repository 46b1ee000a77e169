package io.braid.rewriter.spi;

/**
 * A column of a result.
 *
 * @param hasFraction whether it is a decimal or a float, of whatever kind
 */
public record Column(String name, KeyType type, boolean nullable, boolean hasFraction) {}
