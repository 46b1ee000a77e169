package io.braid.driver.federate;

import io.braid.driver.exec.Session;
import io.braid.driver.source.Watch;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federate.model.Catalogs;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.federate.model.Errors;
import io.braid.rewriter.syntax.Identifier;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sources that one statement has named so far. */
final class Attachments implements Catalogs, AutoCloseable {
    private final OtherCatalogs others;
    private final Watch watch;
    private final Attachment own;
    private final Map<String, Attachment> attached = new ConcurrentHashMap<>();
    private @Nullable ZoneId zone;

    Attachments(Session session, OtherCatalogs others, Watch watch) {
        this.others = others;
        this.watch = watch;
        this.own = others.own(session, watch);
    }

    @Override
    public Attachment get(@Nullable Identifier name) throws SQLException {
        if (name != null && others.contains(name.value())) {
            return get(name.value().toLowerCase(Locale.ROOT));
        }
        if (name != null && !name.value().equalsIgnoreCase(own.connection().getCatalog())) {
            throw new SQLSyntaxErrorException(
                    "There is no catalog " + name + ". The catalogs are " + String.join(", ", others.names())
                            + "; add one with braid.catalog." + name.value() + ".url.",
                    "3D000");
        }
        return own;
    }

    Attachment get(String lowerCaseName) throws SQLException {
        Attachment attachment = attached.get(lowerCaseName);
        if (attachment == null) {
            attachment = others.attach(lowerCaseName, watch);
            attached.put(lowerCaseName, attachment);
        }
        return attachment;
    }

    /** That of the user's session on PostgreSQL; otherwise the JVM's, which is what pgjdbc would have set. */
    @Override
    public ZoneId zone() throws SQLException {
        if (zone == null) {
            String name = own.engine() == Engine.POSTGRES
                    ? String.valueOf(own.value("SELECT current_setting('TimeZone')"))
                    : ZoneId.systemDefault().getId();
            // PostgreSQL reads an offset in a zone's name with the opposite sign to Java.
            if (!ZoneId.getAvailableZoneIds().contains(name)) {
                throw Errors.unsupported("times in the zone " + name + " (set one by its name, such as Europe/Berlin)");
            }
            zone = ZoneId.of(name);
        }
        return zone;
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(List.copyOf(attached.keySet()).stream()
                .map(attached::remove)
                .filter(Objects::nonNull)
                .toList());
    }
}
