package io.braid.rewriter.rule;

import io.braid.rewriter.sql.syntax.Name;

/** The names that have lately been found to be tables, or views with no range join. A stale one costs only speed. */
public interface PlainNames {
    boolean has(Name name);

    void add(Name name);
}
