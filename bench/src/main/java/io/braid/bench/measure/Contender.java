package io.braid.bench.measure;

import java.util.concurrent.Callable;

/** One side of a {@link Race}. */
public record Contender(String name, Callable<Lap> lap) {}
