package io.braid.driver.config;

import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.JoinAt;
import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.DriverPropertyInfo;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The checked properties of one connection. */
public record Config(
        ConnectionFactory factory,
        boolean enabled,
        int maxConnections,
        Settings settings,
        Map<String, Config> catalogs,
        Map<String, String> views,
        Map<String, Duration> caches,
        PlanClock clock) {
    private static final Logger LOG = LoggerFactory.getLogger(Config.class);
    private static final String PREFIX = "braid.";
    private static final String TABLE_PREFIX = "braid.table.";
    private static final String CATALOG_PREFIX = "braid.catalog.";
    private static final String VIEW_PREFIX = "braid.view.";
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,3})?)\\s*(?:([kmgt])i?)?b?");
    private static final long MIN_SIZE = 1 << 20;
    private static final long DEFAULT_SPOOL = 4L << 30;
    private static final int MAX_READERS = 256;

    /** Takes Braid's properties out of the URL, those given, and the file that either names. They win in that order. */
    public static Config read(BraidUrl url, @Nullable Properties info) throws SQLException {
        return read(url, info, PlanClock.SYSTEM);
    }

    public static Config read(BraidUrl url, @Nullable Properties info, PlanClock clock) throws SQLException {
        Properties vendor = copy(info);
        Map<String, String> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Object key : Set.copyOf(vendor.keySet())) {
            if (startsWith(key.toString().strip(), PREFIX)) {
                own.put(key.toString().strip(), String.valueOf(vendor.remove(key)));
            }
        }
        url.properties().forEach(entry -> own.put(entry.getKey(), entry.getValue()));
        String file = own.getOrDefault(Property.PROPERTIES.key, "").strip();
        if (!file.isEmpty()) {
            addFrom(PropertiesFile.load(file), url, own, vendor);
        }
        Map<String, String> views = new HashMap<>();
        Map<String, String> ages = new HashMap<>();

        Map<Property, String> values = new EnumMap<>(Property.class);
        Map<String, Hints> tableHints = new HashMap<>();
        Map<String, Properties> catalogProperties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, String> entry : own.entrySet()) {
            if (startsWith(entry.getKey(), CATALOG_PREFIX)) {
                addCatalogProperty(entry.getKey(), entry.getValue(), catalogProperties);
            } else if (startsWith(entry.getKey(), VIEW_PREFIX) && entry.getKey().length() > VIEW_PREFIX.length()) {
                views.put(entry.getKey().substring(VIEW_PREFIX.length()), entry.getValue());
            } else if (startsWith(entry.getKey(), SavedViews.COPY_PREFIX)) {
                ages.put(
                        entry.getKey().substring(SavedViews.COPY_PREFIX.length()),
                        entry.getValue().strip());
            } else if (startsWith(entry.getKey(), TABLE_PREFIX)) {
                addTableHint(entry.getKey(), entry.getValue(), tableHints);
            } else {
                values.put(Property.named(entry.getKey()), entry.getValue().strip());
            }
        }
        // Tools pass the blank fields of their property editors.
        values.values().removeIf(String::isEmpty);
        views.values().removeIf(String::isBlank);

        int maxConnections = count(values, Property.MAX_CONNECTIONS, 0, MAX_READERS);
        long heap = Runtime.getRuntime().maxMemory();
        Settings settings = new Settings(
                count(values, Property.FETCH_SIZE, 0, Integer.MAX_VALUE),
                SnapshotMode.parse(Property.SNAPSHOT.key, value(values, Property.SNAPSHOT)),
                // A limit that the heap cannot hold would protect nothing.
                Math.min(size(values, Property.MEMORY_LIMIT, heap / 4), heap / 4 * 3),
                // Whatever the vendor's driver could hold in the heap must fit.
                size(values, Property.SPOOL_LIMIT, Math.max(DEFAULT_SPOOL, heap)),
                Math.min(count(values, Property.PARALLELISM, 1, MAX_READERS), maxConnections),
                count(values, Property.THRESHOLD, 0, Integer.MAX_VALUE),
                joinAt(value(values, Property.JOIN_AT)),
                Map.copyOf(tableHints),
                features(value(values, Property.DISABLE)));
        Map<String, Config> catalogs = new HashMap<>();
        for (Map.Entry<String, Properties> catalog : catalogProperties.entrySet()) {
            catalogs.put(
                    catalog.getKey(),
                    new Config(
                            catalogFactory(catalog.getKey(), catalog.getValue()),
                            true,
                            Math.max(1, maxConnections),
                            settings,
                            Map.of(),
                            Map.of(),
                            Map.of(),
                            clock));
        }
        return new Config(
                new ConnectionFactory(url.vendorUrl(), vendor, false),
                flag(values, Property.ENABLED),
                maxConnections,
                settings,
                Map.copyOf(catalogs),
                Map.copyOf(views),
                CacheAges.read(ages, views.keySet()),
                clock);
    }

    /** The same, for another URL and other properties of the vendor's. */
    public Config loggingIn(String vendorUrl, Properties vendor) {
        return new Config(
                new ConnectionFactory(vendorUrl, vendor, false),
                enabled,
                maxConnections,
                settings,
                catalogs,
                views,
                caches,
                clock);
    }

    /** Braid's properties and then the vendor's. Tools call this while the URL is still being typed, so it never fails. */
    public static DriverPropertyInfo[] describe(@Nullable String url, @Nullable Properties info) {
        Properties given = copy(info);
        List<DriverPropertyInfo> all = new ArrayList<>();
        Stream.of(Property.values()).forEach(property -> all.add(property.describe(given)));
        if (url != null) {
            try {
                String vendorUrl = BraidUrl.parse(url).vendorUrl();
                given.keySet().removeIf(key -> startsWith(key.toString(), PREFIX));
                all.addAll(List.of(VendorDrivers.find(vendorUrl).getPropertyInfo(vendorUrl, given)));
            } catch (SQLException | RuntimeException mayQuoteTheUrl) {
                LOG.debug(
                        "The vendor's driver lists no properties for this URL: {}",
                        mayQuoteTheUrl.getClass().getName());
            }
        }
        return all.toArray(DriverPropertyInfo[]::new);
    }

    /** A tool passes a field that was left blank, such as the password, which the file may then fill. */
    private static void addFrom(Properties file, BraidUrl url, Map<String, String> own, Properties vendor) {
        for (String name : file.stringPropertyNames()) {
            if (startsWith(name, PREFIX)) {
                own.merge(name, file.getProperty(name), (given, saved) -> given.isBlank() ? saved : given);
            } else if (!url.hasVendorProperty(name)) {
                vendor.merge(
                        name,
                        file.getProperty(name),
                        (given, saved) -> given.toString().isEmpty() ? saved : given);
            }
        }
    }

    private static void addCatalogProperty(String key, String value, Map<String, Properties> catalogs)
            throws SQLException {
        String[] parts = key.substring(CATALOG_PREFIX.length()).split("\\.", 2);
        if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw Hints.invalid("Property '" + key + "' needs a catalog and a property, as in braid.catalog.crm.url.");
        }
        String name = parts[1].matches("(?i)url|user|password") ? parts[1].toLowerCase(Locale.ROOT) : parts[1];
        catalogs.computeIfAbsent(parts[0], unused -> new Properties()).setProperty(name, value);
    }

    /** A catalog has its own properties only, so that no login can reach a server that it was not meant for. */
    private static ConnectionFactory catalogFactory(String name, Properties properties) throws SQLException {
        String url = String.valueOf(properties.remove("url")).strip();
        if ((!startsWith(url, "jdbc:") && BuiltInSource.of(url).isEmpty()) || BraidUrl.accepts(url)) {
            throw Hints.invalid(
                    CATALOG_PREFIX + name
                            + ".url must be set to the vendor's own URL, such as jdbc:mysql://host/db, or to a folder, such as file:/data/exports/.");
        }
        return new ConnectionFactory(url, properties, true);
    }

    private static void addTableHint(String key, String value, Map<String, Hints> tableHints) throws SQLException {
        int dot = key.lastIndexOf('.');
        if (dot <= TABLE_PREFIX.length()) {
            throw Hints.invalid(
                    "Property '" + key + "' needs a table and a hint, as in braid.table.orders.numPartitions.");
        }
        String table = key.substring(TABLE_PREFIX.length(), dot)
                .replaceAll("[\"`]", "")
                .toLowerCase(Locale.ROOT);
        try {
            Hint hint = Hint.named(key.substring(dot + 1));
            if (!value.isBlank()) {
                tableHints.put(table, tableHints.getOrDefault(table, Hints.NONE).with(hint, value));
            }
        } catch (SQLException e) {
            throw new SQLDataException("Property '" + key + "': " + e.getMessage(), e.getSQLState(), e);
        }
    }

    private static long size(Map<Property, String> values, Property property, long ifBlank) throws SQLException {
        String text = value(values, property);
        if (text.isEmpty()) {
            return ifBlank;
        }
        Matcher size = SIZE.matcher(text);
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
            long bytes = (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power));
            if (bytes >= MIN_SIZE) {
                return bytes;
            }
        }
        throw Hints.invalid(
                property.key + " must be a size of at least 1MB, such as 512MB or 2GB, not '" + text + "'.");
    }

    private static JoinAt joinAt(String value) throws SQLException {
        return Stream.of(JoinAt.values())
                .filter(place -> place.name().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() ->
                        Hints.invalid(Property.JOIN_AT.key + " must be auto, server or local, not '" + value + "'."));
    }

    private static Set<Feature> features(String list) throws SQLException {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        for (String word : Pattern.compile("[,\\s]+")
                .splitAsStream(list)
                .filter(word -> !word.isEmpty())
                .toList()) {
            features.add(Stream.of(Feature.values())
                    .filter(feature -> feature.toString().equalsIgnoreCase(word))
                    .findFirst()
                    .orElseThrow(() -> Hints.invalid(Property.DISABLE.key + " takes any of " + List.of(Feature.values())
                            + ", with commas, not '" + word + "'.")));
        }
        return Set.copyOf(features);
    }

    private static boolean flag(Map<Property, String> values, Property property) throws SQLException {
        String value = value(values, property);
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw Hints.invalid(property.key + " must be true or false, not '" + value + "'.");
        }
        return Boolean.parseBoolean(value);
    }

    private static int count(Map<Property, String> values, Property property, int min, int max) throws SQLException {
        return Hints.parseCount(property.key, value(values, property), min, max);
    }

    private static String value(Map<Property, String> values, Property property) {
        return values.getOrDefault(property, property.defaultValue);
    }

    /** With the defaults, and the values that are not strings. */
    private static Properties copy(@Nullable Properties info) {
        Properties copy = new Properties();
        if (info != null) {
            info.stringPropertyNames().forEach(name -> copy.setProperty(name, info.getProperty(name)));
            copy.putAll(info);
        }
        return copy;
    }

    private static boolean startsWith(String name, String prefix) {
        return name.regionMatches(true, 0, prefix, 0, prefix.length());
    }
}
