package io.braid.driver.federation;

import io.braid.driver.spi.CachedAnswers;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.TableMetadata;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one statement across databases has learnt of its sources. If it was small, its next run starts from the same. */
final class MetadataCache {

    private final Map<String, OfSource> sources = new HashMap<>();
    private boolean isRecalled;

    /** The answers are confirmed before any row is given. The estimates, keyed by a query's shape, and the tables affect only speed. */
    record OfSource(
            CachedAnswers answers,
            Map<Long, Optional<Estimate>> estimates,
            Map<String, Optional<TableMetadata>> tables) {
        static OfSource blank() {
            return new OfSource(new CachedAnswers(), new HashMap<>(), new HashMap<>());
        }
    }

    /** The connection's own source has no name. */
    OfSource of(@Nullable String catalog) {
        return sources.computeIfAbsent(Objects.requireNonNullElse(catalog, ""), unused -> OfSource.blank());
    }

    MetadataCache recall() {
        isRecalled = true;
        sources.values().forEach(source -> source.answers.recall());
        return this;
    }

    boolean isRecalled() {
        return isRecalled;
    }
}
