package io.braid.rewriter.query;

/**
 * What the program's {@code setFetchSize} asks for.
 *
 * @param mostRows the most rows that one round trip may bring
 * @param cursor what the vendor's driver would make of it
 * @param isRelayed whether the rows of a forwarded statement go straight on to a client, so that no driver holds them
 */
public record Fetch(int mostRows, Cursor cursor, boolean isRelayed) {
    public static final Fetch ANY = new Fetch(Integer.MAX_VALUE, Cursor.NONE);

    public Fetch(int mostRows, Cursor cursor) {
        this(mostRows, cursor, false);
    }

    public enum Cursor {
        /** The driver would read the whole result at once. */
        NONE,
        /** It would read rows as they are wanted, and keep the connection busy until the last. */
        STREAM,
        /** It would leave the rows at the server, and the connection free between fetches. */
        AT_SERVER
    }
}
