package io.braid.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A vendor's URL for one host. The login is among its parameters, so that the text alone is enough to connect. */
public record JdbcUrl(String scheme, String host, int port, String database, String parameters) {
    static final String LOOPBACK = "127.0.0.1";

    private static final Pattern FORM = Pattern.compile("jdbc:(\\w+)://([^/?@,]+):(\\d+)/?([^?]*)\\??(.*)");

    public static JdbcUrl parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "Write the server's URL as jdbc:VENDOR://HOST:PORT/DATABASE?user=USER&password=PASSWORD");
        }
        return new JdbcUrl(
                parts.group(1), parts.group(2), Integer.parseInt(parts.group(3)), parts.group(4), parts.group(5));
    }

    /** Turns any vendor's URL into Braid's. */
    public static String throughBraid(String vendorUrl) {
        return vendorUrl.replaceFirst("^jdbc:", "jdbc:braid:");
    }

    public JdbcUrl withScheme(String scheme) {
        return new JdbcUrl(scheme, host, port, database, parameters);
    }

    public JdbcUrl withDatabase(String database) {
        return new JdbcUrl(scheme, host, port, database, parameters);
    }

    public JdbcUrl withParameter(String name, String value) {
        String earlier = parameters.isEmpty() ? "" : parameters + "&";
        return new JdbcUrl(scheme, host, port, database, earlier + name + "=" + value);
    }

    public String parameter(String name) {
        return ("&" + parameters).replaceFirst(".*&" + name + "=([^&]*).*", "$1");
    }

    public JdbcUrl through(Relay relay) {
        return new JdbcUrl(scheme, LOOPBACK, relay.port(), database, parameters);
    }

    /** Connects with the vendor's own driver. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(text());
    }

    public String text() {
        return parameters.isEmpty() ? toString() : this + "?" + parameters;
    }

    /** Leaves the parameters out, as they hold the password. */
    @Override
    public String toString() {
        return "jdbc:%s://%s:%d/%s".formatted(scheme, host, port, database);
    }
}
