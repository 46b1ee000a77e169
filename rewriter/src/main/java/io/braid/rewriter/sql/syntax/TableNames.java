package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the names in {@code FROM} clauses without parsing. It may find too many, but misses none. */
public final class TableNames {
    private static final Set<String> JOINS = Set.of("join", "straight_join", ",", "only", "lateral");
    private static final Set<String> ENDS =
            Set.of("where", "group", "having", "order", "select", "union", "intersect", "except");

    private static final Set<String> CALLS_WITH_FROM = Set.of("extract", "overlay", "substr", "substring", "trim");
    private static final Set<String> AFTER_TABLE = Set.of(
            ("cross except fetch for force full group having ignore inner intersect into join left limit lock natural offset on order "
                            + "partition returning right set straight_join tablesample union use using when where window with")
                    .split(" "));

    private TableNames() {}

    /** Whether an alias follows a table's name. */
    public static boolean hasAlias(Span name) {
        Span after = name.tokens().all().rest(name.to());
        return after.isName(0) && !after.isAny(0, AFTER_TABLE);
    }

    public static List<Name> in(Span query) {
        List<Name> names = new ArrayList<>();
        collect(query, false, false, names);
        return names;
    }

    /** The tokens at which they begin. */
    public static Set<Integer> starts(Span query) {
        return in(query).stream().map(name -> name.span().from()).collect(Collectors.toSet());
    }

    private static void collect(Span level, boolean startsInFrom, boolean isArgument, List<Name> names) {
        boolean inFrom = startsInFrom;
        boolean due = startsInFrom;
        for (int i = 0; i < level.size(); i = level.skip(i)) {
            if (level.skip(i) > i + 1) {
                collect(level.slice(i + 1, level.skip(i) - 1), due, level.isAny(i - 1, CALLS_WITH_FROM), names);
                due = false;
            } else if ((level.is(i, "from") && !isArgument && !level.is(i - 1, "distinct")) || level.is(i, "table")) {
                inFrom = true;
                due = true;
            } else if (level.isAny(i, ENDS) || level.is(i, "with") || level.is(i, "values")) {
                inFrom &= level.is(i, "with") && i > 0;
                due = false;
            } else if (inFrom && level.isAny(i, JOINS)) {
                due = true;
            } else if (due && !level.is(i, "oj")) {
                int end = Name.end(level, i);
                if (level.isName(i) && !level.is(end, "(")) {
                    names.add(new Name(level.slice(i, end)));
                }
                due = false;
            }
        }
    }
}
