package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Name;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What planning is about to ask of the source.
 *
 * @param mayBeViews the names for {@link SourceMetadata#views}
 * @param relations those that an estimate or a search for side effects is about
 * @param tables the names for {@link SourceMetadata#table}, whose readers may be wanted
 * @param functions those for {@link SourceMetadata#requireHarmless}
 * @param session whether the session's settings and overloads are needed
 */
public record Questions(
        List<Name> mayBeViews,
        List<Name> relations,
        @Nullable Sql estimate,
        List<Name> tables,
        Set<String> functions,
        boolean session) {
    public static Questions aboutTables(List<Name> tables) {
        return new Questions(List.of(), List.of(), null, tables, Set.of(), true);
    }
}
