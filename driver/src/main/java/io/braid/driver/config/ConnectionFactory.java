package io.braid.driver.config;

import io.braid.driver.support.Digests;
import io.braid.rewriter.sql.SqlState;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens connections with the vendor's driver. Two are equal if they log in to the same place in the same way. */
public final class ConnectionFactory {
    private static final Pattern SECRET =
            Pattern.compile("(?i)(?:password\\d?|pwd|secret|token)=([^&;]+)|//[^/:@]*:([^@]+)@|:[^/:@]+/([^/@]+)@");

    // The standard's class of states, and then the codes that some drivers give instead.
    private static final Pattern REFUSED_LOGIN = Pattern.compile("28.*|S0001 18456|72000 1017|S1009 .*|42000 -1");

    private static final String PROGRAM_NAME = "ApplicationName|connectionAttributes";

    private final String url;
    private final Properties properties;

    // A catalog's connections are kept apart from readers, which take on the role and settings of users' sessions.
    private final boolean isCatalog;

    ConnectionFactory(String url, Properties properties, boolean isCatalog) {
        this.isCatalog = isCatalog;
        this.url = url;
        this.properties = properties;
    }

    public Connection connect() throws SQLException {
        if (!isJdbc()) {
            return BuiltInSource.of(url).orElseThrow().connect(url);
        }
        try {
            Connection connection = VendorDrivers.find(url).connect(url, (Properties) properties.clone());
            if (connection == null) {
                throw new SQLNonTransientConnectionException(
                        "The vendor's driver does not accept the URL. Check it without \"braid:\".",
                        SqlState.CANNOT_CONNECT.code());
            }
            return connection;
        } catch (SQLException e) {
            throw withoutSecrets(e);
        }
    }

    /** As {@link #connect}, for a connection of Braid's own, which tells the server so where its driver has a way to. */
    public Connection connectAsBraid() throws SQLException {
        String role = isCatalog ? "Braid catalog" : "Braid reader";
        ConnectionFactory named = this;
        if (url.startsWith("jdbc:postgresql:")) {
            // Only a name that is sent with the login outlasts a reset.
            named = with(
                            "ApplicationName",
                            option("ApplicationName")
                                    .map(own -> role + ": " + own)
                                    .orElse(role))
                    .with(
                            "assumeMinServerVersion",
                            option("assumeMinServerVersion").orElse("9.4"))
                    // Braid bounds its own fetches.
                    .with("maxResultBuffer", "")
                    .with("adaptiveFetch", "false");
        } else if (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")) {
            named = with(
                    "connectionAttributes",
                    option("connectionAttributes").map(own -> own + ",").orElse("") + "program_name:" + role);
        }
        return named.connect();
    }

    /** For a source that has no driver to take them. */
    public Map<String, String> properties() {
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }

    public boolean isCatalog() {
        return isCatalog;
    }

    public static boolean isRefusedLogin(SQLException e) {
        return REFUSED_LOGIN.matcher(e.getSQLState() + " " + e.getErrorCode()).matches();
    }

    /** The server: the URL without its login, database or options. */
    public String server() {
        return !isJdbc()
                ? url
                : url.replaceFirst("[?;].*", "").replaceFirst("//[^/]*@", "//").replaceFirst("(//[^/]*)/.*", "$1");
    }

    /** One of the vendor's options, in any letter case, from a URL of the form {@code ?name=value} or else the properties. */
    public Optional<String> option(String name) {
        return Pattern.compile("(?i)[?&]" + name + "=([^&]*)")
                .matcher(url)
                .results()
                .map(match -> URLDecoder.decode(match.group(1), StandardCharsets.UTF_8))
                .findFirst()
                .or(() -> properties.entrySet().stream()
                        .filter(entry -> name.equalsIgnoreCase(entry.getKey().toString()))
                        .map(entry -> entry.getValue().toString())
                        .findFirst());
    }

    /** Equal for two that differ at most in the name that the program gives itself. It does not give the password away. */
    public String identity() {
        Map<String, String> all = new TreeMap<>();
        properties.forEach((name, value) -> all.put(name.toString(), value.toString()));
        all.keySet().removeIf(name -> name.matches("(?i)" + PROGRAM_NAME));
        String text = url.replaceAll("(?i)[?&;](" + PROGRAM_NAME + ")=[^&;]*", "") + all;
        return HexFormat.of().formatHex(Digests.sha256().digest(text.getBytes(StandardCharsets.UTF_8)));
    }

    private ConnectionFactory with(String option, String value) {
        Properties changed = (Properties) properties.clone();
        changed.keySet().removeIf(name -> option.equalsIgnoreCase(name.toString()));
        changed.setProperty(option, value);
        return new ConnectionFactory(url.replaceAll("(?i)(?<=[?&])" + option + "=[^&]*&?", ""), changed, isCatalog);
    }

    private boolean isJdbc() {
        return url.regionMatches(true, 0, "jdbc:", 0, "jdbc:".length());
    }

    /** Drivers quote a URL that they cannot read. */
    private SQLException withoutSecrets(SQLException e) {
        List<String> secrets = SECRET.matcher(url)
                .results()
                .flatMap(match -> Stream.of(match.group(1), match.group(2), match.group(3)))
                .filter(Objects::nonNull)
                .toList();
        boolean leaks = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .anyMatch(cause -> secrets.stream().anyMatch(String.valueOf(cause.getMessage())::contains));
        if (!leaks) {
            return e;
        }
        String message = String.valueOf(e.getMessage());
        for (String secret : secrets) {
            message = message.replace(secret, "****");
        }
        return new SQLException(message, e.getSQLState(), e.getErrorCode());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConnectionFactory factory
                && isCatalog == factory.isCatalog
                && url.equals(factory.url)
                && properties.equals(factory.properties);
    }

    @Override
    public int hashCode() {
        return Objects.hash(url, properties, isCatalog);
    }
}
