package io.braid.driver.connector.mysql;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Which texts each of MySQL's character sets is known to hold. */
final class CharacterSets {
    private static final Set<String> WHOLE = Set.of("utf8mb4", "utf16", "utf16le", "utf32");
    private static final Set<String> FIRST_PLANE = Set.of("utf8", "utf8mb3", "ucs2");
    private static final Map<String, String> JAVA_NAMES = Map.of(
            "latin1",
            "windows-1252",
            "latin2",
            "ISO-8859-2",
            "latin5",
            "ISO-8859-9",
            "latin7",
            "ISO-8859-13",
            "cp1250",
            "windows-1250",
            "cp1251",
            "windows-1251",
            "cp1257",
            "windows-1257",
            "koi8r",
            "KOI8-R");

    /** A text has a character that its column's character set may lack. */
    static final class TooNarrow extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        TooNarrow(String collation) {
            super("it has a character that " + of(collation) + " lacks");
        }
    }

    private CharacterSets() {}

    static String of(String collation) {
        return collation.split("_", 2)[0];
    }

    static boolean holds(String collation, String text) {
        String name = of(collation);
        if (WHOLE.contains(name) || (!name.equals("swe7") && text.chars().allMatch(c -> c < 0x80))) {
            return true;
        }
        return FIRST_PLANE.contains(name)
                ? text.codePoints().allMatch(Character::isBmpCodePoint)
                : JAVA_NAMES.containsKey(name)
                        && Charset.forName(JAVA_NAMES.get(name)).newEncoder().canEncode(text);
    }

    /** A conversion that also throws {@link TooNarrow}. */
    static UnaryOperator<String> fitting(String collation, UnaryOperator<String> conversion) {
        return WHOLE.contains(of(collation))
                ? conversion
                : text -> {
                    if (!holds(collation, text)) {
                        throw new TooNarrow(collation);
                    }
                    return conversion.apply(text);
                };
    }

    /** The collation most like this one that holds every character. */
    static String widened(String collation) {
        if (collation.matches("utf8(mb3)?_.*") && !collation.contains("mysql500") && !collation.contains("tolower")) {
            return collation.replaceFirst("^utf8(mb3)?", "utf8mb4");
        }
        if (WHOLE.contains(of(collation))) {
            return collation;
        }
        return collation.endsWith("_ci") ? "utf8mb4_general_ci" : "utf8mb4_bin";
    }
}
