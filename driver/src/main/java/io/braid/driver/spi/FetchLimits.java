package io.braid.driver.spi;

/**
 * The bounds on one fetch, for a driver that reads in fetches.
 *
 * @param rows the size that has been asked for, or 0 to size each fetch by its bytes
 * @param mostRows a cap on its rows, whoever chooses its size
 * @param mostBytes what it may take of the heap, if no size has been asked for
 */
public record FetchLimits(int rows, int mostRows, long mostBytes) {
    public static final long USUAL_BYTES = 4 << 20;
    public static final FetchLimits NONE = new FetchLimits(0, Integer.MAX_VALUE, USUAL_BYTES);
}
