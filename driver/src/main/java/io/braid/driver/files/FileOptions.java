package io.braid.driver.files;

import io.braid.rewriter.sql.hint.Hints;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the user has said that one table's files are to be read. Whatever is not said is found in the files. */
public record FileOptions(Map<Option, String> values) {
    private static final Set<String> LOGIN = Set.of("user", "password");

    /** The last part of a property's name. */
    public enum Option {
        DELIMITER("delimiter", "one character, or tab"),
        QUOTE("quote", "one character, or none"),
        ENCODING("encoding", "the name of a character set, such as windows-1252"),
        HEADER_LINE("headerLine", "the number of a line, or 0 if there is no header"),
        FOOTER_LINES("footerLines", "a number of lines"),
        DECIMAL_MARK("decimalMark", "a point or a comma"),
        DATE_FORMAT("dateFormat", "a pattern such as M/d/yyyy or dd.MM.yy"),
        TEXT_COLUMNS("textColumns", "names of columns with commas between them, or *"),
        SHEET("sheet", "the name of a sheet");

        private final String label;
        private final String form;

        Option(String label, String form) {
            this.label = label;
            this.form = form;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    /** Checks all of a catalog's properties, and takes those for all tables and for these. A later table's override an earlier one's. */
    static FileOptions of(Map<String, String> properties, List<String> tables) throws SQLException {
        Map<String, Map<Option, String>> byTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String key = property.getKey();
            int dot = key.lastIndexOf('.');
            if (!LOGIN.contains(key) && !property.getValue().isEmpty()) {
                Option option = named(key.substring(dot + 1));
                byTable.computeIfAbsent(key.substring(0, Math.max(0, dot)), unused -> new EnumMap<>(Option.class))
                        .put(option, checked(option, property.getValue()));
            }
        }
        Map<Option, String> values = new EnumMap<>(Option.class);
        values.putAll(byTable.getOrDefault("", Map.of()));
        tables.forEach(table -> values.putAll(byTable.getOrDefault(table, Map.of())));
        return new FileOptions(values);
    }

    Optional<String> get(Option option) {
        return Optional.ofNullable(values.get(option));
    }

    Optional<Character> character(Option option) {
        return get(option).map(text -> text.charAt(0));
    }

    Optional<Integer> number(Option option) {
        return get(option).map(Integer::valueOf);
    }

    /** Whether {@code textColumns} has this column. */
    public boolean isText(String column) {
        return get(Option.TEXT_COLUMNS).stream()
                .flatMap(names -> Stream.concat(Stream.of(names), Stream.of(names.split(",", -1))))
                .map(name -> name.strip().replaceAll("^\"|\"$", ""))
                .anyMatch(name -> name.equals("*") || name.equalsIgnoreCase(column));
    }

    private static Option named(String name) throws SQLException {
        return Stream.of(Option.values())
                .filter(option -> option.label.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Hints.invalid("A folder has no option " + name + ". Its options are "
                        + Stream.of(Option.values()).map(Option::toString).collect(Collectors.joining(", ")) + "."));
    }

    private static String checked(Option option, String typed) throws SQLException {
        String value = typed.isBlank() ? typed : typed.strip();
        value = option == Option.DELIMITER && value.matches("(?i)tab|\\\\t") ? "\t" : value;
        value = option == Option.QUOTE && value.equalsIgnoreCase("none")
                ? String.valueOf(Lines.Syntax.WHOLE_LINES.quote())
                : value;
        boolean isValid;
        try {
            isValid = switch (option) {
                case DELIMITER -> value.matches("[^\"\r\n]") && value.length() == 1;
                case QUOTE -> value.length() == 1 && ",;|\t\r\n".indexOf(value.charAt(0)) < 0;
                case ENCODING -> Charset.isSupported(value);
                case HEADER_LINE, FOOTER_LINES -> value.matches("\\d{1,5}");
                case DECIMAL_MARK -> value.matches("[.,]");
                case DATE_FORMAT -> new DatePattern(value).readsWhatItWrites();
                case TEXT_COLUMNS, SHEET -> true;
            };
        } catch (IllegalArgumentException | DateTimeException malformed) {
            isValid = false;
        }
        if (!isValid) {
            throw Hints.invalid(
                    "The option " + option + " must be " + option.form + ", not " + Origin.quote(typed) + ".");
        }
        return value;
    }
}
