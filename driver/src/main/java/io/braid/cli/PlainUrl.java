package io.braid.cli;

import io.braid.driver.support.PercentEscapes;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL as {@code psql}, {@code mysqlsh} and most libraries outside Java take it, such as {@code postgresql://me@host/db}.
 *
 * @param login the user and the password that it had, which JDBC's URLs have elsewhere
 */
record PlainUrl(String jdbc, Map<String, String> login) {
    private static final Pattern FORM = Pattern.compile(
            "(?is)(postgres(?:ql)?|mysql|mariadb)(?:\\+\\w+)?://(?:([^:/]*?)(?::([^/]*))?@)?([^@/?]*)(/[^?]*)?(\\?.*)?");
    // The drivers would ignore these under their other names, and so perhaps connect without TLS.
    private static final Map<String, String> OF_POSTGRES = Map.of(
            "application_name",
            "ApplicationName",
            "connect_timeout",
            "connectTimeout",
            "channel_binding",
            "channelBinding");
    private static final Map<String, String> OF_MYSQL =
            Map.of("ssl-mode", "sslMode", "ssl_mode", "sslMode", "sslmode", "sslMode");

    static Optional<PlainUrl> of(String url) {
        Matcher parts = FORM.matcher(url);
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean isPostgres = parts.group(1).toLowerCase(Locale.ROOT).startsWith("p");
        Map<String, String> names = isPostgres ? OF_POSTGRES : OF_MYSQL;
        String options = Pattern.compile("(?<=[?&])[\\w-]+(?==)")
                .matcher(Objects.requireNonNullElse(parts.group(6), ""))
                .replaceAll(name -> names.getOrDefault(name.group(), name.group()));
        Map<String, String> login = new HashMap<>();
        Optional.ofNullable(parts.group(2))
                .filter(user -> !user.isEmpty())
                .ifPresent(user -> login.put("user", PercentEscapes.decode(user)));
        Optional.ofNullable(parts.group(3))
                .ifPresent(password -> login.put("password", PercentEscapes.decode(password)));
        String host = parts.group(4).replaceFirst("^(?=:|$)", "localhost");
        return Optional.of(new PlainUrl(
                (isPostgres ? "jdbc:postgresql://" : "jdbc:mysql://")
                        + host
                        + Objects.requireNonNullElse(parts.group(5), "/")
                        + options,
                login));
    }
}
