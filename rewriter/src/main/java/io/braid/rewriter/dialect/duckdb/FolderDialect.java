package io.braid.rewriter.dialect.duckdb;

import io.braid.rewriter.dialect.standard.StandardDialect;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Renderer;

/** A folder of files, which a DuckDB database of Braid's own reads. */
public final class FolderDialect extends StandardDialect implements Renderer.Provider {
    public static final String SCHEME = "file:";

    FolderDialect() {
        super("Files");
    }

    public static boolean isFolder(String url) {
        return url.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    }

    @Override
    public Renderer renderer(Catalog catalog) {
        return new FolderRenderer();
    }
}
