package io.braid.rewriter.rule;

import io.braid.rewriter.sql.syntax.Name;

/** What has lately been found of names: whether each is a view that holds a range join. A stale finding costs only speed. */
public interface KnownNames {
    boolean holdsJoin(Name name);

    boolean holdsNoJoin(Name name);

    void note(Name name, boolean holdsJoin);
}
