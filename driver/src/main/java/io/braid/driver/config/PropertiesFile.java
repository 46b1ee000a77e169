package io.braid.driver.config;

import io.braid.rewriter.sql.SqlState;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A Java properties file in UTF-8. No error quotes it, as it holds passwords. */
public final class PropertiesFile {
    private PropertiesFile() {}

    public static Properties load(String file) throws SQLException {
        Properties properties = new Properties();
        try {
            Path path = Path.of(file);
            if (!Files.isReadable(path) || Files.isDirectory(path)) {
                throw unreadable(file, "there is no such file that you may read.", null);
            }
            properties.load(new StringReader(Files.readString(path).replaceFirst("^\uFEFF", "")));
        } catch (CharacterCodingException e) {
            throw unreadable(file, "it is not UTF-8.", e);
        } catch (IOException | InvalidPathException e) {
            throw unreadable(file, String.valueOf(e.getMessage()), e);
        } catch (IllegalArgumentException e) {
            throw unreadable(file, "a backslash before u begins no Unicode escape. Write it twice.", e);
        }
        return properties;
    }

    private static SQLException unreadable(String file, String reason, @Nullable Exception cause) {
        return new SQLNonTransientConnectionException(
                "Cannot read the properties in " + file + ": " + reason, SqlState.CANNOT_CONNECT.code(), cause);
    }
}
