package io.braid.driver.connector.postgres;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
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

    private static final Set<String> SYSTEM_SCHEMAS = words("pg_catalog information_schema");
    private static final Pattern DESCRIBES_OBJECTS = Pattern.compile(
            "pg_get_\\w+|pg_\\w+_(size|is_visible)|\\w+_description|format_type|(to_)?reg(class|type|proc|namespace|role)");

    private PortableNames() {}

    static void require(Span text, Set<String> otherTypes) throws Declined {
        Mentions mentions = new Mentions(text);
        List<Name> types = mentions.types();
        for (Name type : types) {
            String name = type.last().value();
            boolean isBuiltIn = TYPES.contains(name.toLowerCase(Locale.ROOT)) || describesSystemRows(name, text);
            require(otherTypes.contains(name) || (isBuiltIn && !isInOtherSchema(type)), type);
        }
        for (Name collation : mentions.collations()) {
            require(COLLATIONS.contains(collation.last().value()) && !isInOtherSchema(collation), collation);
        }
        for (Name function : mentions.calls()) {
            require(types.contains(function) || !isInOtherSchema(function), function);
        }
    }

    private static void require(boolean isKnown, Name name) throws Declined {
        Declined.unless(isKnown, name.span() + " may be something else in another database");
    }

    private static boolean isInOtherSchema(Name name) {
        List<Identifier> parts = name.parts();
        return parts.size() > (parts.get(0).text().equalsIgnoreCase("pg_catalog") ? 2 : 1);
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

    private static Set<String> words(String list) {
        return Set.of(list.split("\\s+"));
    }
}
