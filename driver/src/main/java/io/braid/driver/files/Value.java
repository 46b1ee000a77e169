package io.braid.driver.files;

/**
 * What a cell means in one {@link Notation}.
 *
 * @param text the value in its plain form
 * @param unit a currency's sign, a percent sign, or nothing
 * @param hasShortYear whether its century had to be supplied
 */
record Value(Kind kind, String text, String unit, boolean hasShortYear) {
    /** The sort of a value, which with the others of its column gives their type. */
    enum Kind {
        WHOLE,
        FRACTION,
        FLOAT,
        TRUTH,
        DATE,
        TIMESTAMP,
        INSTANT,
        TIME,
        ADDRESS,
        OTHER
    }

    Value(Kind kind, String text) {
        this(kind, text, "", false);
    }
}
