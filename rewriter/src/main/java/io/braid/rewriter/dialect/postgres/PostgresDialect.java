package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.DialectProvider;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.HeapSyntax;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.syntax.Identifier;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. */
public final class PostgresDialect implements Dialect, Renderer.Provider {
    /** A condition that can be planned, and fails if it is tested. */
    public static final String NEVER_RUN = "(SELECT CAST(min('Only Braid can run this statement') AS int)) IS NULL";

    public static final Functions FUNCTIONS = Functions.STANDARD
            .with(FunctionKind.PURE, """
                    array_length array_to_string ascii btrim cardinality cbrt chr concat_ws date date_bin date_part date_trunc decode div encode
                    host initcap isfinite json_build_object jsonb_build_object jsonb_extract_path_text jsonb_typeof make_date make_interval
                    make_timestamp masklen md5 overlay pow regexp_replace split_part starts_with string_to_array strpos timestamptz timezone to_char
                    to_date to_hex to_json to_jsonb to_number to_timestamp translate trunc varbit width_bucket zone""")
            .with(
                    FunctionKind.AGGREGATE,
                    "bool_and bool_or corr json_agg json_object_agg jsonb_agg jsonb_object_agg mode string_agg")
            .with(FunctionKind.UNREPEATABLE, "age current_setting statement_timestamp transaction_timestamp")
            .with(FunctionKind.SIDE_EFFECT, "nextval set_config setval");

    private static final Set<Feature> FEATURES =
            Set.of(Feature.NESTED_COMMENTS, Feature.ESCAPE_STRINGS, Feature.USER_OPERATORS, Feature.STRICT_GRAMMAR);
    private static final Pattern RELATIVE_TIME = Pattern.compile("(?i)\\b(now|today|tomorrow|yesterday)\\b");

    private final boolean extractsExactly;

    private PostgresDialect(boolean extractsExactly) {
        this.extractsExactly = extractsExactly;
    }

    /** Recognises PostgreSQL, but not Redshift, which gives its version as 8.0. */
    public static final class Provider implements DialectProvider {
        @Override
        public Optional<Dialect> recognise(Product product) {
            return product.name().equals("PostgreSQL") && !product.version().startsWith("8.0.")
                    ? Optional.of(new PostgresDialect(!product.version().matches("(9|1[0-3])\\b.*")))
                    : Optional.empty();
        }
    }

    /** A string constant that reads the same whatever {@code standard_conforming_strings} is. */
    public static String string(String text) {
        return (text.indexOf('\\') < 0 ? "'" : "E'")
                + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** Before version 14, {@code extract} gives a float. */
    boolean extractsExactly() {
        return extractsExactly;
    }

    @Override
    public String name() {
        return "PostgreSQL";
    }

    @Override
    public Set<Feature> lexicalFeatures() {
        return FEATURES;
    }

    @Override
    public Optional<HeapSyntax> heapSyntax() {
        return Optional.of(new PostgresHeaps());
    }

    @Override
    public Renderer renderer(Catalog catalog) {
        return new PostgresRenderer(catalog);
    }

    @Override
    public boolean isRelativeTime(String text) {
        return RELATIVE_TIME.matcher(text).find();
    }

    @Override
    public boolean plansWithoutRunning() {
        return true;
    }

    @Override
    public boolean hasPlainLike() {
        return true;
    }

    @Override
    public String label(Identifier name) {
        return fold(name);
    }

    @Override
    public @Nullable String whyIlikeIsResidual() {
        return null;
    }

    @Override
    public Optional<BucketSyntax> bucketSyntax() {
        return Optional.of(new PostgresBuckets());
    }

    @Override
    public String fold(Identifier name) {
        if (name.isQuoted()) {
            return name.value();
        }
        StringBuilder folded = new StringBuilder();
        name.text().chars().forEach(c -> folded.append((char) (c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c)));
        return folded.toString();
    }

    @Override
    public FunctionKind function(String lowerCaseName) {
        return FUNCTIONS.kind(lowerCaseName);
    }

    @Override
    public Sql asTruthValue(Sql condition) {
        return Sql.format("(%s)::boolean::int", condition);
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(false);
    }

    @Override
    public RowLimit rowLimit() {
        return RowLimit.LIMIT;
    }

    @Override
    public Optional<String> stringLiteral(String text) {
        // Other characters may not exist in the database's encoding.
        return text.chars().allMatch(c -> c > 0 && c < 0x80) ? Optional.of(string(text)) : Optional.empty();
    }
}
