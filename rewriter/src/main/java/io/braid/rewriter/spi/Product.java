package io.braid.rewriter.spi;

/**
 * What a connection tells of its server.
 *
 * @param address the URL, without its login, database or options
 */
public record Product(String name, String version, String address) {}
