package io.braid.rewriter.federation.model;

/** What a {@link Expr.Call} does. Its meaning is fixed; each dialect renders it, or declines. */
public enum Operator {
    AND,
    OR,
    NOT,
    IS_NULL,
    /** The detail is {@code true} or {@code false}. */
    IS_TRUTH,
    EXISTS,
    EQUAL,
    NOT_EQUAL,
    IS_DISTINCT,
    /** The first argument is at most, or less than, the second, as the name says. */
    ORDERED,
    IN_LIST,
    /** The first argument is in the second, a subquery. */
    IN_QUERY,
    /** The detail is a comparison and {@code ANY} or {@code ALL}. */
    QUANTIFIED,
    /** With a constant pattern. The detail is its {@code ESCAPE} clause, if it needs one. */
    LIKE,
    ILIKE,
    /** With a pattern that is computed. */
    LIKE_COMPUTED,
    ILIKE_COMPUTED,
    /** A test of one column that keeps at least the rows of another condition. The detail is the rest of it, in its source's SQL. */
    PREFILTER,
    /** The detail is SQL for one source, or else the arguments are, one after another. */
    VERBATIM,
    /** Whatever the own server makes of a piece of the user's text. The arguments are the columns that it reads. No source is sent it. */
    UNBOUND,
    /** At least the rows that {@code IN} or {@code LIKE}, as the name says, finds if letter case, accents and trailing spaces do not count. The constants are lower-case ASCII. */
    CASE_BLIND,

    NEGATE,
    /** On two numbers of the call's type. The name is the symbol. */
    ARITHMETIC,
    /** These two are rounded to {@link Type#QUOTIENT}. */
    QUOTIENT,
    ROUNDED_PRODUCT,
    DAYS_BETWEEN,
    /** The name is the sign. */
    ADD_DAYS,
    ADD_INTERVAL,
    /** A cast that keeps the value. */
    WIDEN,
    /** Gives a {@code char} its padding, to the length in the detail. */
    PAD,
    UNPAD,
    TO_FLOAT,
    TO_INSTANT,
    TO_TEXT,
    /** Cuts a text to the length of the call's type. */
    SHORTEN,
    /** The detail is the precision and scale as typed, if any. */
    TO_NUMERIC,
    /** Any other cast. */
    CONVERT,
    /** A scalar function, by its name. */
    FUNCTION,
    /** The results, the {@code ELSE} and then the conditions. */
    CASE,
    COALESCE,
    /** {@code greatest} or {@code least}. */
    EXTREME,
    /** The first leaves NULL out, and the second gives NULL. */
    CONCAT,
    CONCAT_STRICT,
    /** The detail is the field. */
    EXTRACT,
    DATE_TRUNC,
    /** Equal for two instants only if they are the same, or are in one quarter of an hour from 2012 on. It is only grouped by. */
    QUARTER_HOUR,
    /** The detail is the number of places; none for a float. */
    ROUND,
    /** With constant positions from 1 up, and with any. */
    SUBSTRING,
    SUBSTRING_COMPUTED,
    /** The place of the first argument among the rest. */
    POSITION_IN_LIST,
    /** The detail is {@code DISTINCT} and a space, {@link Expr#ANY_VALUE}, or nothing. */
    AGGREGATE,
    /** The detail is the whole call in standard SQL, with <code>{0}</code> for its first argument. */
    ORDERED_AGGREGATE,
    WINDOW,
    /** A double that never decreases as its argument increases. */
    IMAGE,
    /** Whether an image is in the bucket of a range. The detail is the ranges' table, and the name the function that finds a bucket. */
    IN_BUCKET
}
