package io.braid.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code .case} file. docs/testing.md describes the format. */
record Case(
        String name,
        String about,
        List<Target> targets,
        int oldestPostgres,
        boolean needsMariadb,
        List<String> setup,
        List<String> otherSetup,
        List<String> propertyPairs,
        List<String> session,
        String query,
        boolean ordered,
        List<String> rows,
        List<String> plan) {

    private static final Pattern HEADING = Pattern.compile(
            "-- (?:(about|on|since|needs): (.+)|(setup \\w+|properties|session|query|expect (?:un)?ordered|plan))");

    static Case read(Path file) throws IOException {
        String name = file.getFileName().toString().replace(".case", "");
        try {
            return of(name, sections(Files.readAllLines(file)));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file.getFileName() + ": " + e.getMessage(), e);
        }
    }

    boolean namesCatalogs() {
        return !otherSetup.isEmpty() || query.contains("pg.public.") || query.contains("my.cases.");
    }

    private static Case of(String name, Map<String, List<String>> sections) {
        String source = required(sections, "on").get(0);
        boolean ordered = sections.containsKey("expect ordered");
        Case parsed = new Case(
                name,
                required(sections, "about").get(0),
                targets(source),
                optional(sections, "since").stream()
                        .mapToInt(Integer::parseInt)
                        .findFirst()
                        .orElse(0),
                needsMariadb(optional(sections, "needs")),
                statements(optional(sections, "setup " + source)),
                statements(optional(sections, source.equals("mysql") ? "setup postgres" : "setup mysql")),
                pairs(optional(sections, "properties")),
                statements(optional(sections, "session")),
                String.join("\n", required(sections, "query")),
                ordered,
                required(sections, ordered ? "expect ordered" : "expect unordered"),
                optional(sections, "plan"));
        if (!sections.isEmpty()) {
            throw new IllegalArgumentException("unused sections " + sections.keySet());
        }
        return parsed;
    }

    private static boolean needsMariadb(List<String> needs) {
        if (!List.of("mariadb").containsAll(needs)) {
            throw new IllegalArgumentException("'-- needs:' takes mariadb, not " + needs);
        }
        return !needs.isEmpty();
    }

    private static Map<String, List<String>> sections(List<String> lines) {
        Map<String, List<String>> sections = new HashMap<>();
        List<String> current = null;
        for (String line : lines) {
            Matcher heading = HEADING.matcher(line);
            if (heading.matches()) {
                boolean inline = heading.group(1) != null;
                current = new ArrayList<>(inline ? List.of(heading.group(2)) : List.of());
                if (sections.put(heading.group(inline ? 1 : 3), current) != null) {
                    throw new IllegalArgumentException("a second '" + line + "'");
                }
            } else if (current == null || line.startsWith("-- ")) {
                throw new IllegalArgumentException("'" + line + "' is not a section's heading");
            } else {
                current.add(line);
            }
        }
        return sections;
    }

    private static List<String> required(Map<String, List<String>> sections, String heading) {
        if (!sections.containsKey(heading)) {
            throw new IllegalArgumentException("no '-- " + heading + "' section");
        }
        return sections.remove(heading);
    }

    private static List<String> optional(Map<String, List<String>> sections, String heading) {
        List<String> lines = sections.containsKey(heading) ? sections.remove(heading) : List.of();
        return lines.stream().filter(line -> !line.isBlank()).toList();
    }

    private static List<Target> targets(String source) {
        return switch (source) {
            case "postgres" -> List.of(Target.POSTGRES);
            case "mysql" -> List.of(Target.MYSQL, Target.MARIADB);
            case "h2" -> List.of(Target.H2);
            default -> throw new IllegalArgumentException("'-- on:' takes postgres, mysql or h2, not " + source);
        };
    }

    private static List<String> statements(List<String> lines) {
        return Arrays.stream(String.join("\n", lines).split("(?m);$", -1))
                .filter(statement -> !statement.isBlank())
                .map(String::strip)
                .toList();
    }

    private static List<String> pairs(List<String> lines) {
        return lines.stream()
                .flatMap(line -> Arrays.stream(line.split("=", 2)))
                .map(String::strip)
                .toList();
    }
}
