package io.braid.driver.connector.duckdb;

import static java.util.Objects.requireNonNull;

import io.braid.driver.files.FileColumn;
import io.braid.driver.files.FileOptions.Option;
import io.braid.driver.files.Origin;
import io.braid.driver.files.Partitions;
import io.braid.driver.files.TableFiles;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Probe;
import io.braid.rewriter.federation.model.Type;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parquet files as one table. Those with the same schema are read together, and a column gets a type that holds the values of all. */
final class ParquetTable {
    private static final String FILE = "/file";
    private static final int MOST_COLUMNS = 4_096;

    private final TableFiles files;
    private final Origin origin;
    private final Connection connection;
    private final CancellationScope scope;
    private final List<String> warnings = new ArrayList<>();
    // The columns in order, as they were first spelt.
    private final Map<String, String> names = new LinkedHashMap<>();

    /** Where some files have a column from: {@code value} has the type of this name. */
    private record Field(String value, String type, boolean isTooWide) {}

    /** Files that have the same columns. {@code from} reads them. */
    private record Group(Path first, String from, Map<String, Field> fields) {}

    ParquetTable(TableFiles files, Connection connection, CancellationScope scope) {
        this.files = files;
        this.origin = files.origin();
        this.connection = connection;
        this.scope = scope;
    }

    FileTable read() throws SQLException {

        List<Group> groups = new ArrayList<>();
        for (List<Path> alike : bySchema()) {
            groups.add(group(alike));
        }
        addPartitions(groups);
        if (names.size() > MOST_COLUMNS) {
            throw origin.error(String.format(Locale.ROOT, "it has more than the limit of %,d columns.", MOST_COLUMNS));
        }
        List<FileColumn> columns = new ArrayList<>();
        for (String name : names.values()) {
            columns.add(column(name, groups));
        }
        String query = union(
                groups,
                group -> columns.stream()
                        .map(column -> item(column, group.fields.get(column.name())))
                        .collect(Collectors.joining(", ")));
        return new FileTable(
                files,
                query,
                columns,
                Long.parseLong(value("SELECT count(*) FROM (" + union(groups, group -> "1") + ")")),
                warnings,
                null);
    }

    private Collection<List<Path>> bySchema() throws SQLException {
        Map<String, String> schemas = Probe.pairs(rows(
                "SELECT file_name, md5(string_agg(concat_ws(' ', name, type, repetition_type, num_children, converted_type, scale, precision, logical_type),"
                        + " ',' ORDER BY column_id)) FROM parquet_schema("
                        + list(files.stamps().keySet()) + ") GROUP BY 1"));
        return files.stamps().keySet().stream()
                .collect(Collectors.groupingBy(
                        file -> schemas.getOrDefault(file.toString(), file.toString()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    /** DuckDB's own types would hide a decimal that it reads as a double, and an INT96 that it cuts. */
    private Group group(List<Path> alike) throws SQLException {
        String first = list(alike.subList(0, 1));
        Iterator<List<@Nullable String>> parts =
                rows("SELECT coalesce(num_children, 0), type, coalesce(precision, 0) FROM parquet_schema(" + first
                                + ") WHERE column_id > 0 ORDER BY column_id")
                        .iterator();
        Map<String, Field> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (List<@Nullable String> column : rows("SELECT column_name, column_type FROM (DESCRIBE FROM read_parquet("
                + first + ", hive_partitioning = false))")) {
            String name = requireNonNull(column.get(0));
            boolean isInt96 = false;
            boolean isTooWide = false;
            for (int left = 1, depth = 0; left > 0; left--, depth++) {
                List<@Nullable String> part = parts.next();
                left += Integer.parseInt(requireNonNull(part.get(0)));
                isInt96 |= depth == 0 && ParquetTypes.INT96.equals(part.get(1));
                isTooWide |= Integer.parseInt(requireNonNull(part.get(2))) > Type.MAX_DIGITS;
            }
            names.putIfAbsent(name.toLowerCase(Locale.ROOT), name);
            fields.put(
                    name,
                    new Field(
                            DuckDbText.name(name),
                            isInt96 ? ParquetTypes.INT96 : requireNonNull(column.get(1)),
                            isTooWide));
        }
        return new Group(
                alike.get(0),
                "read_parquet(" + list(alike) + ", hive_partitioning = false, int96_as = 'struct', filename = '" + FILE
                        + "')",
                fields);
    }

    /** The value is taken from the file's name, so that a filter on it spares the other files. */
    private void addPartitions(List<Group> groups) throws SQLException {
        Map<String, Set<String>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Path file : files.stamps().keySet()) {
            Partitions.of(file, files).forEach((name, value) -> {
                names.putIfAbsent(name.toLowerCase(Locale.ROOT), name);
                values.computeIfAbsent(name, unused -> new HashSet<>()).add(value);
            });
        }
        String root = files.entry().path().toString();
        values.forEach((name, all) -> {
            String folder = "regexp_extract(substr(%s, %s), %s, 1)"
                    .formatted(
                            DuckDbText.name(FILE),
                            root.codePointCount(0, root.length()) + 1,
                            DuckDbText.string("(?i)[/\\\\]" + Pattern.quote(name) + "=([^/\\\\]*)[/\\\\]"));
            for (String none : Partitions.NULLS) {
                folder = "nullif(" + folder + ", " + DuckDbText.string(none) + ")";
            }
            String type = FileTable.typeName(files.options().isText(name) ? Type.TEXT : Partitions.type(all));
            Field field = new Field("CAST(url_decode(" + folder + ") AS " + type + ")", type, false);
            groups.forEach(group -> group.fields.putIfAbsent(name, field));
        });
    }

    private FileColumn column(String name, List<Group> all) throws SQLException {
        List<Group> groups = all.stream()
                .filter(group -> group.fields.containsKey(name)
                        && !field(group, name).type.equals(ParquetTypes.UNTYPED))
                .toList();
        if (groups.isEmpty()) {
            return new FileColumn(name, Type.TEXT, null, null, true);
        }
        Type type = ParquetTypes.of(field(groups.get(0), name).type);
        String asText = " To read it as text, set " + origin.option(Option.TEXT_COLUMNS, name) + ".";
        for (Group group : groups) {
            if (field(group, name).isTooWide) {
                return new FileColumn(name, type)
                        .unreadable(files.origin(group.first)
                                .error("the column " + name + " has decimals of more than " + Type.MAX_DIGITS
                                        + " digits, which would be rounded. Write it with fewer."));
            }
        }
        if (files.options().isText(name)) {
            return new FileColumn(name, Type.TEXT);
        }
        for (Group group : groups) {
            Type wider = ParquetTypes.wider(type, ParquetTypes.of(field(group, name).type));
            if (wider == null) {
                return new FileColumn(name, type)
                        .unreadable(origin.error("the column " + name + " is " + field(groups.get(0), name).type
                                + " in " + files.origin(groups.get(0).first).file() + " but " + field(group, name).type
                                + " in " + files.origin(group.first).file() + ", and no type holds both exactly."
                                + asText));
            }
            type = wider;
        }
        FileColumn column = new FileColumn(name, type);
        String why = whyInexact(column, groups);
        return why == null ? column : column.unreadable(origin.error("the column " + name + " " + why + "." + asText));
    }

    /** Where only the values tell whether the column's type holds them, they are read. */
    private @Nullable String whyInexact(FileColumn column, List<Group> groups) throws SQLException {
        String name = column.name();
        Type type = column.type();
        boolean isCut = false;
        for (Group group : groups) {
            Field field = field(group, name);
            Type own = ParquetTypes.of(field.type);
            boolean mayOverflow = type.is(Type.Kind.NUMERIC)
                    ? own.precision() - own.scale() > type.precision() - type.scale()
                    : type.isFloat() && own.is(Type.Kind.BIGINT);
            if (mayOverflow
                    && exists(
                            group,
                            "TRY_CAST(TRY_CAST(%1$s AS %2$s) AS %3$s) IS DISTINCT FROM %1$s"
                                    .formatted(field.value, FileTable.typeName(type), field.type))) {
                return "has numbers in " + files.origin(group.first).file()
                        + " that the type of the other files cannot hold";
            }
            isCut = isCut
                    || (ParquetTypes.hasNanoseconds(field.type)
                            && exists(group, ParquetTypes.isFiner(field.value, field.type)));
        }
        if (!isCut) {
            return null;
        }
        String times = union(
                groups,
                group -> Stream.of(type, Type.TEXT)
                        .map(as -> ParquetTypes.converted(field(group, name).value, field(group, name).type, as))
                        .collect(Collectors.joining(", ")));
        if (!value("SELECT count(DISTINCT cut) = count(DISTINCT hash(whole)) FROM (" + times + ") t(cut, whole)")
                .equals("true")) {
            return "has times that differ only in their nanoseconds, which would become one";
        }
        warnings.add("The times in the column " + name + " of " + origin.file()
                + " are cut to microseconds. No two become one.");
        return null;
    }

    private static String item(FileColumn column, @Nullable Field field) {
        if (field == null) {
            return "CAST(NULL AS " + FileTable.typeName(column.type()) + ") AS " + DuckDbText.name(column.name());
        }
        return FileTable.item(
                column,
                column.whyUnreadable() != null
                        ? field.value
                        : ParquetTypes.converted(field.value, field.type, column.type()));
    }

    private static Field field(Group group, String name) {
        return requireNonNull(group.fields.get(name));
    }

    private static String union(List<Group> groups, Function<Group, String> items) {
        return groups.stream()
                .map(group -> "SELECT " + items.apply(group) + " FROM " + group.from)
                .collect(Collectors.joining(" UNION ALL "));
    }

    private static String list(Collection<Path> paths) {
        return paths.stream().map(DuckDbText::file).collect(Collectors.joining(", ", "[", "]"));
    }

    private boolean exists(Group group, String condition) throws SQLException {
        return !rows("SELECT 1 FROM " + group.from + " WHERE " + condition + " LIMIT 1")
                .isEmpty();
    }

    private String value(String query) throws SQLException {
        return String.valueOf(rows(query).get(0).get(0));
    }

    /** By way of a table, as DuckDB's driver drops the message of an early error in a result that it streams. */
    private List<List<@Nullable String>> rows(String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            scope.run(statement, () -> statement.execute("CREATE OR REPLACE TEMPORARY TABLE \"/answer\" AS " + query));
            return Probe.text(statement.executeQuery("FROM \"/answer\""));
        } catch (SQLException e) {
            scope.check();
            throw FolderCatalog.failure(origin.file(), e);
        }
    }
}
