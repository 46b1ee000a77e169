package io.braid.driver.connector.postgres;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The types, collations and schemas that a text may name, if it is to mean the same in another PostgreSQL database. */
final class PortableNames {
    private static final Set<String> TYPES = words("""
            bigint bit bool boolean box bpchar bytea char character cidr circle date daterange dec decimal double float float4 float8 inet
            int int2 int4 int4range int8 int8range integer interval json jsonb jsonpath line lseg macaddr macaddr8 money name numeric
            numrange oid path point polygon precision real smallint text time timestamp timestamptz timetz tsquery tsrange tstzrange
            tsvector uuid varbit varchar varying xml""");
    private static final Set<String> COLLATIONS = words("C POSIX default ucs_basic");
    // Any other word before a string is the name of its type.
    private static final Set<String> BEFORE_STRING = words("""
            all and between both by case default distinct else escape for from having ilike in leading like limit not offset on or placing
            select similar symmetric then to trailing when where zone""");
    private static final Set<String> SYSTEM_SCHEMAS = words("pg_catalog information_schema");
    private static final Pattern DESCRIBES_OBJECTS = Pattern.compile(
            "pg_get_\\w+|pg_\\w+_(size|is_visible)|\\w+_description|format_type|(to_)?reg(class|type|proc|namespace|role)");

    private PortableNames() {}

    static void require(Span text, Set<String> otherTypes) throws Declined {
        for (int i = 0; i < text.size(); i++) {
            if (!text.isName(i) || text.is(i - 1, ".")) {
                continue;
            }
            int last = text.isSequence(i, "pg_catalog", ".") ? i + 2 : i;
            int end = Name.end(text, i);
            boolean isType = text.is(i - 1, "::")
                    || followsAsOfCast(text, i)
                    || (text.is(end, TokenKind.STRING) && !text.isAny(i, BEFORE_STRING));
            String name = Identifier.at(text, end - 1).value();
            boolean isInOtherSchema = end - 1 > last;
            boolean isKnown;
            if (isType) {
                isKnown = otherTypes.contains(name)
                        || (!isInOtherSchema
                                && (TYPES.contains(name.toLowerCase(Locale.ROOT)) || describesSystemRows(name, text)));
            } else {
                isKnown = text.is(i - 1, "collate")
                        ? !isInOtherSchema && COLLATIONS.contains(name)
                        : !(isInOtherSchema && text.is(end, "("));
            }
            if (!isKnown) {
                throw new Declined(text.slice(i, end) + " may be something else in another database");
            }
        }
    }

    /** Whether a function or a type explains the numbers in the system's tables, which mean something only in their own database, and the text reads no others. */
    static boolean describesSystemRows(String name, Span text) {
        if (!DESCRIBES_OBJECTS.matcher(name).matches()) {
            return false;
        }
        List<Name> tables = TableNames.in(text).stream()
                .filter(table -> table.parts().size() == 3)
                .toList();
        return !tables.isEmpty()
                && tables.stream()
                        .allMatch(table -> SYSTEM_SCHEMAS.contains(
                                table.parts().get(1).value().toLowerCase(Locale.ROOT)));
    }

    private static boolean followsAsOfCast(Span text, int index) {
        for (int i = index - 2; i >= 0 && text.is(index - 1, "as"); i--) {
            if (text.is(i, "(") && text.skip(i) > index) {
                return text.is(i - 1, "cast");
            }
        }
        return false;
    }

    private static Set<String> words(String list) {
        return Set.of(list.split("\\s+"));
    }
}
