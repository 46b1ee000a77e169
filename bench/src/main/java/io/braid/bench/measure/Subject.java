package io.braid.bench.measure;

import java.util.concurrent.Callable;

/** One side of a {@link InterleavedRuns}. */
public record Subject(String name, Callable<Measurement> lap) {}
