package io.braid.driver.support;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;

/** The escapes of a URL's path or login, in which a plus is itself. */
public final class PercentEscapes {
    private PercentEscapes() {}

    /** A percent sign that starts no escape is itself too. */
    public static String decode(String text) {
        return URLDecoder.decode(
                text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
