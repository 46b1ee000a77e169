package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Sql;

/**
 * On what terms a view's definition can stand in for it.
 *
 * @param guard a condition that holds while the view is as it was when it was looked up, and otherwise fails with a data error
 * @param runsAsUser whether it reads its tables with the rights and the names of the session's user
 */
public record ViewTerms(Sql guard, boolean runsAsUser) {}
