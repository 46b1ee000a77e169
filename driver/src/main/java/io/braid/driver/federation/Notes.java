package io.braid.driver.federation;

import io.braid.driver.spi.Facts;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.TableMetadata;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one statement across databases has learnt of its sources. If it was small, its next run starts from the same. */
final class Notes {
    private final long takenNanos = System.nanoTime();
    private final Map<String, OfSource> sources = new HashMap<>();
    private boolean isRecalled;

    /** The facts are confirmed before any row is given. The rest decides only the speed, and estimates go by a query's shape. */
    record OfSource(Facts facts, Map<Long, Optional<Estimate>> estimates, Map<String, Optional<TableMetadata>> tables) {
        static OfSource blank() {
            return new OfSource(new Facts(), new HashMap<>(), new HashMap<>());
        }
    }

    /** The connection's own source has no name. */
    OfSource of(@Nullable String catalog) {
        return sources.computeIfAbsent(Objects.requireNonNullElse(catalog, ""), unused -> OfSource.blank());
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - takenNanos);
    }

    Notes recall() {
        isRecalled = true;
        sources.values().forEach(source -> source.facts.recall());
        return this;
    }

    boolean isRecalled() {
        return isRecalled;
    }
}
