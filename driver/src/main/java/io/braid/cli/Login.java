package io.braid.cli;

import static java.util.Objects.requireNonNull;

import io.braid.VendorUrlDriver;
import io.braid.driver.config.BraidUrl;
import io.braid.driver.config.Config;
import io.braid.driver.config.PropertiesFile;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where to connect, and as whom. No option takes a password, as other users can see a command line. */
final class Login {
    private static final String PASSWORD_VARIABLE = "BRAID_PASSWORD";
    private static final Pattern SCHEME = Pattern.compile("(?i)^jdbc:(braid:)?\\w+:");

    @Parameters(
            index = "0",
            paramLabel = "URL",
            description = "Braid's JDBC URL, the vendor's own, or one such as postgresql://me@host/db.")
    private String url = "";

    @Option(
            names = {"-u", "--user"},
            paramLabel = "NAME",
            description = "The user to log in as.")
    private @Nullable String user;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A property of Braid's or of the vendor's.")
    private Map<String, String> options = new HashMap<>();

    @Option(
            names = "--properties",
            paramLabel = "FILE",
            description = "A file of properties, such as other catalogs' logins.")
    private @Nullable Path file;

    private Map<String, String> inUrl = Map.of();
    private @Nullable Properties properties;

    /** Through Braid, or with the vendor's driver alone. */
    Connection connect(boolean throughBraid) throws SQLException, IOException {
        if (properties == null) {
            properties = gather();
        }
        if (throughBraid) {
            return requireNonNull(new VendorUrlDriver().connect(url, properties));
        }
        return Config.read(BraidUrl.parse(url), properties).factory().connect();
    }

    /** For after {@link #withoutPrompt}. */
    BraidUrl url() throws SQLException {
        return BraidUrl.parse(url);
    }

    /** The properties that the command line and its file give. */
    Properties withoutPrompt() throws SQLException {
        Optional<PlainUrl> plain = PlainUrl.of(url.strip());
        url = plain.map(PlainUrl::jdbc).orElse(tidy(url));
        BraidUrl.parse(url);
        Properties all = new Properties();
        if (file != null) {
            all.putAll(PropertiesFile.load(file.toString()));
        }
        all.putAll(options);
        inUrl = plain.map(PlainUrl::login).orElse(Map.of());
        all.putAll(inUrl);
        if (user != null) {
            all.setProperty("user", user);
        }
        return all;
    }

    private Properties gather() throws SQLException {
        Properties all = withoutPrompt();
        String password = System.getenv(PASSWORD_VARIABLE);
        if (inUrl.containsKey("password")
                || url.matches("(?i).*[?&;](password|pwd)=.*")
                || (all.containsKey("password") && (password == null || password.isEmpty()))) {
            return all;
        }
        if (password == null && (all.containsKey("user") || url.matches("(?i).*[?&;](user|uid)=.*"))) {
            password = prompt();
        }
        if (password != null) {
            all.setProperty("password", password);
        }
        return all;
    }

    /** The vendors' drivers know their URLs only in small letters. */
    private static String tidy(String url) {
        return SCHEME.matcher(url.strip()).replaceFirst(scheme -> scheme.group().toLowerCase(Locale.ROOT));
    }

    @SuppressWarnings("SystemConsoleNull") // It is null with no terminal, on all but Java 22 to 24.
    private static @Nullable String prompt() {
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Password: ");
        return typed == null ? null : new String(typed);
    }
}
