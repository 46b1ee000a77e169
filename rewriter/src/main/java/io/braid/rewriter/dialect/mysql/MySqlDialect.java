package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.DialectProvider;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.IlikeSyntax;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.syntax.Identifier;
import java.nio.charset.StandardCharsets;
import java.security.Key;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL and MariaDB. */
public final class MySqlDialect implements Dialect, Renderer.Provider {
    /** The most digits that a decimal has after its point. */
    public static final int MAX_SCALE = 30;

    private static final Functions FUNCTIONS = Functions.STANDARD
            .with(FunctionKind.PURE, """
                    adddate ascii binary bin concat_ws conv convert convert_tz crc32 date date_add date_format date_sub datediff datetime day dayname
                    dayofmonth dayofweek dayofyear div elt field find_in_set format from_days from_unixtime hex hour if ifnull index inet_aton
                    inet_ntoa instr isnull json_extract json_length json_unquote key last_day lcase locate log2 md5 microsecond mid minute month monthname
                    pow quarter regexp regexp_replace regexp_substr rlike second sha1 sha2 str_to_date strcmp subdate substring_index timestampadd
                    timestampdiff to_days truncate ucase unhex week weekday xor year yearweek""")
            .with(FunctionKind.AGGREGATE, "group_concat json_arrayagg json_objectagg std")
            .with(
                    FunctionKind.UNREPEATABLE,
                    "connection_id curdate curtime database schema unix_timestamp utc_date utc_time utc_timestamp")
            .with(FunctionKind.SIDE_EFFECT, """
                    found_rows get_lock last_insert_id nextval release_all_locks release_lock row_count setval sleep""");

    private static final Set<Feature> FEATURES = Set.of(
            Feature.HASH_COMMENTS,
            Feature.SPACED_COMMENTS,
            Feature.EXECUTABLE_COMMENTS,
            Feature.DOUBLE_QUOTED_STRINGS,
            Feature.DOLLAR_NAMES,
            Feature.LETTER_ESCAPES,
            Feature.COMPUTED_INTERVALS,
            Feature.SYMBOLIC_LOGIC,
            Feature.CASE_SENSITIVE_ALIASES);

    private final Server server;
    // 80020 for 8.0.20.
    private final int release;

    private enum Server {
        MYSQL,
        MARIADB,
        TIDB
    }

    private MySqlDialect(Server server, int release) {
        this.server = server;
        this.release = release;
    }

    /** Recognises MySQL, and MariaDB under either name. */
    public static final class Provider implements DialectProvider {
        private static final Pattern VERSION = Pattern.compile("(?:5\\.5\\.5-)?(\\d+)\\.(\\d+)(?:\\.(\\d+))?");

        @Override
        public Optional<Dialect> recognise(Product server) {
            String product = server.name();
            String version = server.version();
            if (!product.equals("MySQL") && !product.equals("MariaDB")) {
                return Optional.empty();
            }
            Matcher matcher = VERSION.matcher(version);
            int release = matcher.lookingAt()
                    ? Integer.parseInt(matcher.group(1)) * 10_000
                            + Integer.parseInt(matcher.group(2)) * 100
                            + Integer.parseInt(Objects.requireNonNullElse(matcher.group(3), "0"))
                    : 0;
            boolean mariaDb = product.equals("MariaDB") || version.contains("MariaDB");
            Server other = version.contains("TiDB") ? Server.TIDB : Server.MYSQL;
            return Optional.of(new MySqlDialect(mariaDb ? Server.MARIADB : other, release));
        }
    }

    @Override
    public String name() {
        return isMariaDb() ? "MariaDB" : "MySQL";
    }

    public boolean isMariaDb() {
        return server == Server.MARIADB;
    }

    /** Such as 8.4. Built-in functions change their results and their types from one to the next. */
    public String series() {
        return release / 10_000 + "." + release / 100 % 100;
    }

    /** Whether it has {@code JSON_TABLE}, by which it takes other catalogs' rows. */
    public boolean hasJsonTable() {
        return server != Server.TIDB && release >= (isMariaDb() ? 10_06_00 : 8_00_04);
    }

    /** Only the tree tells a join on a hashed key from one that tests every pair, and the hypergraph optimizer has no other. */
    public boolean explainsAsTree() {
        return server == Server.MYSQL && release >= 8_00_20;
    }

    /** What makes a transaction read-only, after its other characteristics. TiDB rejects the words. */
    public String readOnlyClause() {
        return server == Server.TIDB ? "" : ", READ ONLY";
    }

    /** By default TiDB accepts {@code LOCK TABLES} and locks nothing. */
    public boolean hasTableLocks() {
        return server != Server.TIDB;
    }

    /** Against a {@code DATETIME}, MySQL takes a date with a zero day for NULL under some operators and modes. */
    @Override
    public boolean comparesByValue(KeyType a, KeyType b) {
        return isMariaDb() || a == b || !a.isTime();
    }

    @Override
    public String language() {
        return "mysql";
    }

    @Override
    public Set<Feature> lexicalFeatures() {
        return FEATURES;
    }

    @Override
    public boolean isPlainName(String word) {
        return word.equals("user");
    }

    @Override
    public boolean backslashEscapes() {
        return true;
    }

    @Override
    public SqlState cancelledState() {
        return SqlState.QUERY_INTERRUPTED;
    }

    @Override
    public Renderer renderer(Catalog catalog) {
        return new MySqlRenderer(this);
    }

    @Override
    public boolean hasPlainLike() {
        return true;
    }

    @Override
    public Sql forDescription(Sql query, LexicalRules rules) {
        return new EarlyEvaluation(this, rules).forDescription(query);
    }

    @Override
    public String whyIlikeIsResidual() {
        return "MySQL has no ILIKE";
    }

    @Override
    public Optional<IlikeSyntax> ilikeSyntax() {
        // MySQL's LOWER has no room for the two letters whose lower case takes more bytes.
        return Optional.of(new IlikeSyntax(
                isMariaDb() ? "LOWER(CONVERT(" : "LOWER(REPLACE(REPLACE(CONVERT(",
                " USING utf8mb4)"
                        + (isMariaDb()
                                ? ""
                                : ", _utf8mb4 X'C8BA', _utf8mb4 X'E2B1A5'), _utf8mb4 X'C8BE', _utf8mb4 X'E2B1A6')")
                        + " COLLATE " + caseCollation() + ") COLLATE utf8mb4_bin",
                MySqlDialect::string,
                isMariaDb()));
    }

    @Override
    public Optional<BucketSyntax> bucketSyntax() {
        return Optional.of(new MySqlBuckets(isMariaDb()));
    }

    /** Whether aliases differ by letter case depends on the server, so only the same spelling is trusted. */
    @Override
    public boolean mayBeSameRelation(Identifier a, Identifier b) {
        return a.value().equals(b.value());
    }

    @Override
    public String quote(String name) {
        return quoted(name);
    }

    public static String quoted(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public FunctionKind function(String lowerCaseName) {
        return FUNCTIONS.kind(lowerCaseName);
    }

    @Override
    public Sql asText(Sql expression) {
        return Sql.format("CONVERT(%s USING utf8mb4)", expression);
    }

    @Override
    public Sql asTruthValue(Sql condition) {
        return Sql.format("(%s) <> 0", condition);
    }

    /** Zero dates have no Java value, and a {@code FLOAT} is sent with six digits only. */
    @Override
    public Key key(Sql column, KeyType columnType, KeyType type) {
        if (type.isTime()) {
            return new Key(Sql.format("CAST(%s AS CHAR)", column), KeyType.TIME_DIGITS);
        }
        return new Key(type == KeyType.FLOAT ? Sql.format("%s + 0e0", column) : column, type);
    }

    @Override
    public String timeLiteral(KeyType type, String text) {
        return (type == KeyType.DATE ? "DATE '" : "TIMESTAMP '") + text + "'";
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(true);
    }

    /** In a filter, and only there, the zero date of a {@code NOT NULL} column is NULL. */
    @Override
    public boolean nullTestDependsOnPlace(DescribedColumn column) {
        return column.type().isTime() && !column.nullable();
    }

    @Override
    public RowLimit rowLimit() {
        return RowLimit.LIMIT;
    }

    /** {@code LOWER} knows the letters of its collation's Unicode version, so this is the server's newest. */
    private String caseCollation() {
        if (isMariaDb() && release >= 10_11_00) {
            return "utf8mb4_uca1400_ai_ci";
        }
        return !isMariaDb() && release >= 8_00_00 ? "utf8mb4_0900_ai_ci" : "utf8mb4_unicode_520_ci";
    }

    /** A literal that means the same under every {@code sql_mode} and connection character set. */
    public static String string(String value) {
        boolean plain = value.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '\'' && c != '\\');
        return plain
                ? "'" + value + "'"
                : "_utf8mb4 X'" + HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) + "'";
    }
}
