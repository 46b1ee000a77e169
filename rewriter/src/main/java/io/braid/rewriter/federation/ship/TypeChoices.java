package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ways to give some columns other types than their own. */
final class TypeChoices {
    // Each choice costs a round trip, so any more columns change together with the last of these.
    private static final int MOST_APART = 4;
    private static final int MOST_CHOICES = 64;

    private TypeChoices() {}

    /** Those that change the fewest columns come first. */
    static List<Map<Expr.Ref, Type>> of(Map<Expr.Ref, List<Type>> others) {
        List<Expr.Ref> columns = List.copyOf(others.keySet());
        List<Map<Expr.Ref, Type>> choices = new ArrayList<>(List.of(Map.of()));
        for (int i = 0; i < Math.min(columns.size(), MOST_APART); i++) {
            List<Expr.Ref> together = columns.subList(i, i == MOST_APART - 1 ? columns.size() : i + 1);
            for (Map<Expr.Ref, Type> earlier : List.copyOf(choices)) {
                for (Type type : requireNonNull(others.get(columns.get(i)))) {
                    Map<Expr.Ref, Type> choice = new HashMap<>(earlier);
                    together.stream()
                            .filter(column -> requireNonNull(others.get(column)).contains(type))
                            .forEach(column -> choice.put(column, type));
                    choices.add(choice);
                }
            }
        }
        // Columns are most often all meant as one type.
        return choices.stream()
                .skip(1)
                .sorted(Comparator.comparing((Map<Expr.Ref, Type> choice) ->
                                Set.copyOf(choice.values()).size())
                        .thenComparing(Map::size))
                .limit(MOST_CHOICES)
                .toList();
    }
}
