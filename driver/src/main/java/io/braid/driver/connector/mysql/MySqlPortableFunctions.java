package io.braid.driver.connector.mysql;

import java.util.Set;
import java.util.regex.Pattern;

/** The built-in functions, beyond those that the dialect knows, which depend on nothing but their arguments and the settings that a catalog is given. */
final class MySqlPortableFunctions {
    private static final Set<String> NAMES = Set.of("""
            addtime aes_decrypt aes_encrypt against bin_to_uuid bit_count bit_length columns export_set from_base64 get_format inet6_aton
            inet6_ntoa insert is_ipv4 is_ipv6 is_uuid json_array json_array_append json_array_insert json_contains json_contains_path
            json_depth json_insert json_keys json_merge_patch json_merge_preserve json_object json_overlaps json_pretty json_quote
            json_remove json_replace json_search json_set json_table json_type json_valid json_value make_set makedate maketime match
            median of oct ord partition period_add period_diff point quote regexp_instr regexp_like sec_to_time sha soundex space subtime
            time_format time_to_sec timediff to_base64 to_seconds uuid_to_bin weekofyear weight_string""".split("\\s+"));
    private static final Pattern SPATIAL = Pattern.compile("(st_|mbr)\\w+");

    private MySqlPortableFunctions() {}

    static boolean has(String name) {
        return NAMES.contains(name) || SPATIAL.matcher(name).matches();
    }

    /** Whether it also needs only one row's values. The list has words that only look like calls, too. */
    static boolean isScalar(String name) {
        return NAMES.contains(name) && !name.matches("against|columns|json_table|match|median|of|partition");
    }
}
