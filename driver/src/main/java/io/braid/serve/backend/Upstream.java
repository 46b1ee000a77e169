package io.braid.serve.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.driver.config.BraidUrl;
import io.braid.driver.config.Config;
import io.braid.rewriter.sql.SqlState;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.Startup;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.core.PGStream;
import org.postgresql.jdbc.SslMode;
import org.postgresql.ssl.MakeSSL;
import org.postgresql.util.HostSpec;

/** The server that the front stands before, and the ways to reach it. */
public final class Upstream {
    private static final int CANCEL_MILLIS = 10_000;
    private static final int SEND_BUFFER_BYTES = 8 << 10;

    // The front logs in by itself, and must not ignore what these demand of a login.
    private static final List<String> UNSUPPORTED = List.of("socketFactory", "requireAuth", "replication");

    // Readers have these from elsewhere, or copy them from the session.
    private static final Pattern NOT_FOR_READERS = Pattern.compile(
            "(?i)user|database|options|application_name|client_encoding|datestyle|timezone|extra_float_digits|_pq_\\..*");

    private final Config config;
    private final Properties options;
    private final HostSpec host;

    public Upstream(BraidUrl url, Properties properties) throws SQLException {
        this.config = Config.read(url, properties);
        Properties vendors = new Properties();
        vendors.putAll(config.factory().properties());
        Properties parsed = Driver.parseURL(url.vendorUrl(), vendors);
        if (parsed == null) {
            throw new SQLException(
                    "serve needs the URL of a PostgreSQL database, such as jdbc:postgresql://host/db. Other databases"
                            + " can be its catalogs.");
        }
        this.options = new Properties();
        parsed.stringPropertyNames().forEach(name -> options.setProperty(name, parsed.getProperty(name)));
        if (option(PGProperty.PG_HOST).contains(",")) {
            throw new SQLException("serve takes a URL with one host.");
        }
        for (String name : UNSUPPORTED) {
            if (options.containsKey(name)) {
                throw new SQLException("serve cannot connect with " + name + ". Take it out of the URL.");
            }
        }
        if (option(PGProperty.GSS_ENC_MODE).equalsIgnoreCase("require")) {
            throw new SQLException("serve cannot connect with GSS encryption. Use sslmode.");
        }
        this.host = new HostSpec(option(PGProperty.PG_HOST), PGProperty.PG_PORT.getInt(options));
    }

    public String database() {
        return option(PGProperty.PG_DBNAME);
    }

    /** The user in the URL or the properties, or else nothing. */
    public String user() {
        return option(PGProperty.USER);
    }

    /** A client's start-up parameters, with those of the URL that it does not set itself. */
    public Map<String, String> withDefaults(Map<String, String> parameters) {
        Map<String, String> all = new LinkedHashMap<>(parameters);
        all.merge("database", database(), (given, urls) -> given.isEmpty() ? urls : given);
        if (!option(PGProperty.CURRENT_SCHEMA).isEmpty()) {
            all.putIfAbsent("search_path", option(PGProperty.CURRENT_SCHEMA));
        }
        if (!option(PGProperty.OPTIONS).isEmpty()) {
            all.merge("options", option(PGProperty.OPTIONS), (given, urls) -> urls + " " + given);
        }
        return all;
    }

    /** How the engine's readers log in as a client has. Nothing of the client's can become part of the URL or a property's name. */
    public Config configFor(Map<String, String> parameters, @Nullable String password) {
        Properties readers = (Properties) options.clone();
        Stream.of(PGProperty.PG_HOST, PGProperty.PG_PORT, PGProperty.PG_DBNAME)
                .forEach(property -> readers.remove(property.getName()));
        PGProperty.USER.set(readers, parameters.get("user"));
        // An empty one keeps pgjdbc from this process's own password file.
        PGProperty.PASSWORD.set(readers, Objects.requireNonNullElse(password, ""));
        String settings = parameters.entrySet().stream()
                .filter(setting -> !NOT_FOR_READERS.matcher(setting.getKey()).matches())
                .map(setting ->
                        " -c " + (setting.getKey() + "=" + setting.getValue()).replaceAll("[\\\\\\s]", "\\\\$0"))
                .collect(Collectors.joining("", parameters.getOrDefault("options", ""), ""));
        PGProperty.OPTIONS.set(readers, settings.isEmpty() ? null : settings);
        return config.loggingIn(
                "jdbc:postgresql://" + host + "/" + URLEncoder.encode(parameters.getOrDefault("database", ""), UTF_8),
                readers);
    }

    @Override
    public String toString() {
        return host.toString();
    }

    HostSpec host() {
        return host;
    }

    String option(PGProperty property) {
        return Objects.requireNonNullElse(property.getOrDefault(options), "");
    }

    /** Connects the socket, and returns it with the TLS that {@code sslmode} asks for. */
    Socket open(Socket socket) throws IOException, SQLException {
        try {
            socket.connect(address());
        } catch (IOException e) {
            throw new SQLException(
                    "Braid cannot reach the server at " + host + ": " + e.getMessage(),
                    SqlState.CANNOT_CONNECT.code(),
                    e);
        }
        SslMode mode = SslMode.of(options);
        if (mode == SslMode.DISABLE) {
            return socket;
        }
        Startup.of(Startup.TLS, new byte[0]).writeTo(socket.getOutputStream());
        int answer = socket.getInputStream().read();
        if (answer == 'N' && !mode.requireEncryption()) {
            return socket;
        }
        if (answer != 'S') {
            throw new SQLException("The server at " + host + " has refused TLS.", SqlState.CANNOT_CONNECT.code());
        }
        PGStream stream = new PGStream(new GivenSockets(() -> socket), host, 0, SEND_BUFFER_BYTES);
        MakeSSL.convert(stream, options);
        return stream.getSocket();
    }

    void cancel(Message key) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(address(), CANCEL_MILLIS);
            socket.setSoTimeout(CANCEL_MILLIS);
            Startup.of(Startup.CANCEL, key.body()).writeTo(socket.getOutputStream());
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        }
    }

    private InetSocketAddress address() {
        return new InetSocketAddress(host.getHost(), host.getPort());
    }
}
