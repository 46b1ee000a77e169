package io.braid.driver.spi;

/** How much of a result has been read. {@code bytes} is 0 where the driver does not tell. */
public record Volume(long rows, long bytes) {
    public static final Volume NONE = new Volume(0, 0);
}
