package io.braid.driver.config;

import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.hint.Hints;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Braid URL, divided into the vendor's URL and Braid's own properties. */
public final class BraidUrl {
    private static final String JDBC = "jdbc:";
    private static final String PREFIX = "jdbc:braid:";
    private static final Pattern PROPERTY = Pattern.compile("(?i)([?&;])\\s*(braid\\.[^=&;]*)(?:=([^&;]*))?");

    private final String vendorUrl;
    private final List<Map.Entry<String, String>> properties;

    private BraidUrl(String vendorUrl, List<Map.Entry<String, String>> properties) {
        this.vendorUrl = vendorUrl;
        this.properties = properties;
    }

    public static boolean accepts(@Nullable String url) {
        return url != null && url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    /** Whether it is any JDBC URL, and Braid is not at this moment looking for the vendor's driver for it. */
    public static boolean acceptsVendors(@Nullable String url) {
        return url != null && url.regionMatches(true, 0, JDBC, 0, JDBC.length()) && !VendorDrivers.isSearching();
    }

    /** Reads Braid's URL, or the vendor's own with Braid's properties in it. */
    public static BraidUrl parse(String url) throws SQLException {
        if (!url.regionMatches(true, 0, JDBC, 0, JDBC.length())) {
            throw new SQLNonTransientConnectionException(
                    "The URL must begin with jdbc:, as in jdbc:braid:postgresql://host/db.",
                    SqlState.CANNOT_CONNECT.code());
        }
        String rest = url.substring((accepts(url) ? PREFIX : JDBC).length());
        List<Map.Entry<String, String>> properties = new ArrayList<>();
        StringBuilder vendorUrl = new StringBuilder(JDBC);
        Matcher matcher = PROPERTY.matcher(rest);
        int lostQuestionMark = -1;
        while (matcher.find()) {
            matcher.appendReplacement(vendorUrl, "");
            lostQuestionMark = matcher.group(1).equals("?") ? vendorUrl.length() : lostQuestionMark;
            String name = matcher.group(2).strip();
            String value = Objects.requireNonNullElse(matcher.group(3), "");
            properties.add(
                    matcher.group(1).equals(";")
                            ? Map.entry(name, value)
                            : Map.entry(decode(name, name), decode(name, value)));
        }
        matcher.appendTail(vendorUrl);
        if (lostQuestionMark >= 0 && lostQuestionMark < vendorUrl.length()) {
            vendorUrl.setCharAt(lostQuestionMark, '?');
        }
        return new BraidUrl(vendorUrl.toString(), properties);
    }

    public String vendorUrl() {
        return vendorUrl;
    }

    List<Map.Entry<String, String>> properties() {
        return properties;
    }

    /** Some drivers let {@code Properties} override their URL. */
    boolean hasVendorProperty(String name) {
        return Pattern.compile("(?i)[?&;]" + Pattern.quote(name) + "=")
                .matcher(vendorUrl)
                .find();
    }

    private static String decode(String name, String text) throws SQLException {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesTheValue) {
            throw Hints.invalid("The value of " + name + " in the URL has a bad % escape. Write % as %25.");
        }
    }
}
