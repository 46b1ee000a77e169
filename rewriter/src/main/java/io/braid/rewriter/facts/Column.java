package io.braid.rewriter.facts;

/** A column of a result. */
public record Column(String name, KeyType type, boolean nullable) {}
