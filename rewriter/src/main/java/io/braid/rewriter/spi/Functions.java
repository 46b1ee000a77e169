package io.braid.rewriter.spi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A dialect's built-in functions, by kind. */
public final class Functions {
    /** Those that mean the same everywhere, with the keywords and type names that a parenthesis can follow. */
    public static final Functions STANDARD = new Functions(Map.of())
            .with(FunctionKind.PURE, """
                    abs acos asin atan atan2 cast ceil ceiling char_length character_length coalesce concat cos cot degrees exp extract floor
                    greatest least left length ln log log10 lower lpad ltrim mod nullif octet_length pi position power radians repeat replace
                    reverse right round rpad rtrim sign sin sqrt substr substring tan trim upper
                    all and any array as between by case distinct else escape except exists filter from group having ilike in intersect is join
                    lateral like limit materialized not offset on or over row select some then union using values when where
                    bit char character decimal float interval numeric time timestamp varchar varying""")
            .with(FunctionKind.AGGREGATE, """
                    any_value array_agg avg count cube every grouping listagg max min percentile_cont percentile_disc rollup sets
                    stddev stddev_pop stddev_samp sum var_pop var_samp variance bit_and bit_or bit_xor
                    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number""")
            .with(FunctionKind.UNREPEATABLE, """
                    current_catalog current_date current_role current_schema current_time current_timestamp current_user localtime
                    localtimestamp now session_user system_user user bernoulli system repeatable""")
            .with(FunctionKind.VOLATILE, "clock_timestamp gen_random_uuid rand random rownum sysdate uuid");

    private final Map<String, FunctionKind> kinds;

    private Functions(Map<String, FunctionKind> kinds) {
        this.kinds = kinds;
    }

    public Functions with(FunctionKind kind, String names) {
        Map<String, FunctionKind> more = new HashMap<>(kinds);
        Pattern.compile("\\s+").splitAsStream(names).forEach(name -> more.put(name, kind));
        return new Functions(more);
    }

    public List<String> named(FunctionKind kind) {
        return kinds.keySet().stream()
                .filter(name -> kind(name) == kind)
                .sorted()
                .toList();
    }

    public FunctionKind kind(String name) {
        return kinds.getOrDefault(name, FunctionKind.UNKNOWN);
    }
}
