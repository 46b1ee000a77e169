package io.braid.rewriter.sql.hint;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Suggests the name that was probably meant. */
public final class Spelling {
    private static final int LONGEST_COMPARED = 128;

    private Spelling() {}

    public static String nearest(String typed, Collection<String> names) {
        String lower =
                typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
        return Collections.min(names, Comparator.comparingInt(name -> distance(lower, name.toLowerCase(Locale.ROOT))));
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 0; i < a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < b.length(); j++) {
                int substitution = diagonal + (a.charAt(i) == b.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(substitution, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[b.length()];
    }
}
