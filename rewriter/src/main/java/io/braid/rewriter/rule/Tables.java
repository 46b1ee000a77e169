package io.braid.rewriter.rule;

import io.braid.rewriter.federation.model.CatalogNames;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.Questions;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The tables behind a query, views included, looked up once for each round of planning. */
public final class Tables {
    private static final int MAX_RELATIONS = 64;
    // No built-in setting has a dot in its name.
    private static final Pattern CUSTOM_SETTING = Pattern.compile("(?i)current_setting\\('\\w+\\.[\\w.]+'::text[,)].*");

    private final Query query;
    private final SourceMetadata metadata;
    private final Map<String, Optional<TableMetadata>> known = new HashMap<>();
    private final Set<String> harmlessFunctions = new HashSet<>();

    public Tables(Query query, SourceMetadata metadata) {
        this.query = query;
        this.metadata = metadata;
    }

    public TableMetadata get(Name name) throws SQLException, Declined {
        return find(name).orElseThrow(() -> new Declined("there is no table " + name));
    }

    /** The tables and views that these names mean, each once. Some names are only those of a {@code WITH} query. */
    public List<TableMetadata> named(List<Name> names) throws SQLException, Declined {
        Set<TableMetadata> tables = new LinkedHashSet<>();
        for (Name name : names) {
            find(name).ifPresent(tables::add);
        }
        return List.copyOf(tables);
    }

    /** Declines unless the statement's own text is free of side effects and locks. */
    public void requireHarmlessText() throws SQLException, Declined {
        requireHarmless(query.statement(), query.traits(query.statement()));
    }

    /** The same for a part of it, or of a text made from it. */
    public void requireHarmless(Span part) throws SQLException, Declined {
        requireHarmless(part, query.traits(part));
    }

    /** Declines unless every view and policy that the statement reads, and every added operator or cast, is free of side effects and locks. */
    public void requireHarmlessViews() throws SQLException, Declined {
        Optional<TableMetadata> hidden = requireHarmlessAsFarAsShown();
        if (hidden.isPresent()) {
            throw new Declined(hidden.get().name() + " " + hidden.get().whyPrivate());
        }
    }

    /** As {@link #requireHarmlessViews}, but a relation whose definition the account may not read is returned instead. */
    public Optional<TableMetadata> requireHarmlessAsFarAsShown() throws SQLException, Declined {
        requireNoVolatileOverload(query.statement());
        List<Name> names = new ArrayList<>(TableNames.in(query.statement()));
        if (!query.isRead()) {
            // The tokens do not show a write's target, or what follows USING.
            query.tree().tables().forEach(table -> names.add(table.name()));
        }
        List<TableMetadata> tables = behind(metadata.withoutTables(names));
        for (TableMetadata table : tables) {
            for (String text : table.texts()) {
                try {
                    Span definition = lex(text);
                    requireHarmless(definition, Traits.of(definition, query.dialect()));
                    requireNoVolatileOverload(definition);
                } catch (Declined declined) {
                    throw inView(table, declined);
                }
            }
        }
        return tables.stream().filter(TableMetadata::isHidden).findFirst();
    }

    /** Whether the query could tell that it runs read-only, as one does that may be stopped. Its own constants may change from run to run. */
    public boolean maySeeAccessMode() throws SQLException, Declined {
        List<Span> texts = new ArrayList<>(List.of(query.statement()));
        for (TableMetadata table : behind(metadata.withoutTables(TableNames.in(query.statement())))) {
            for (String text : table.texts()) {
                texts.add(lex(text));
            }
        }
        for (Span text : texts) {
            List<Span> settings = new Mentions(text).callsOf("current_setting");
            Set<String> functions = Traits.of(text, query.dialect()).unknownFunctions();
            if ((text.equals(query.statement())
                            ? !settings.isEmpty()
                            : settings.stream().anyMatch(Tables::mayBeBuiltIn))
                    || metadata.overloads().firstIn(text).isPresent()
                    || (!functions.isEmpty() && metadata.mayReadAccessMode(functions))) {
                return true;
            }
        }
        return false;
    }

    private static boolean mayBeBuiltIn(Span setting) {
        return !CUSTOM_SETTING.matcher(setting.toString()).matches();
    }

    /** The tables and views behind these names, provided that any connection with the same snapshot finds the same rows. */
    public List<TableMetadata> requireSameEverywhere(List<Name> names, SnapshotMode mode)
            throws SQLException, Declined {
        List<TableMetadata> tables = behind(names);
        for (TableMetadata table : tables) {
            Declined.unless(table.whyPrivate() == null, table.name() + " " + table.whyPrivate());
            if (table.viewDefinition() != null) {
                try {
                    Span definition = lex(table.viewDefinition());
                    metadata.overloads().requireNoneIn(definition);
                    Traits traits = Traits.of(definition, query.dialect());
                    traits.requireRowByRow();
                    traits.requireRepeatable();
                } catch (Declined declined) {
                    throw inView(table, declined);
                }
            }
        }
        requireSnapshots(names, mode);
        return tables;
    }

    /**
     * Declines if the query's own tables or words could give another session with the same role and settings other rows, at the same time.
     * Returns it and the views behind it, whose functions are the caller's to judge.
     */
    public List<Query> requireSameInAnySession(Set<String> lowerCaseCatalogs) throws SQLException, Declined {
        List<Name> names = new ArrayList<>(TableNames.in(query.statement()));
        names.removeAll(CatalogNames.tables(query, lowerCaseCatalogs));
        List<Query> texts = new ArrayList<>(List.of(query));
        for (TableMetadata table : behind(names)) {
            Declined.unless(table.whyPrivate() == null, table.name() + " " + table.whyPrivate());
            Declined.unless(table.policies().isEmpty(), table.name() + " has row-level security");
            if (table.viewDefinition() != null) {
                texts.add(Query.of(
                        table.viewDefinition(),
                        query.dialect(),
                        query.statement().tokens().rules().backslashEscapes(),
                        false));
            }
        }
        for (Query text : texts) {
            Traits traits = text.traits(text.statement());
            traits.requireNoSideEffect();
            Declined.unless(traits.ofSession() == null, traits.ofSession() + " belongs to one session");
            metadata.overloads().requireNoneIn(text.statement());
        }
        return texts;
    }

    /** Declines if a table's storage cannot hold still for several reads, unless the user has waived that. */
    public void requireSnapshots(List<Name> names, SnapshotMode mode) throws SQLException, Declined {
        for (TableMetadata table : behind(names)) {
            Declined.unless(
                    table.hasSnapshots() || mode == SnapshotMode.NONE,
                    table.name()
                            + " has no snapshots (set braid.snapshot=none if it does not change while it is read)");
        }
    }

    private void requireHarmless(Span text, Traits traits) throws SQLException, Declined {
        String opaque = text.tokens().opaqueReason();
        if (opaque != null) {
            throw new Declined(opaque);
        }

        traits.requireNoSideEffect();
        if (!harmlessFunctions.containsAll(traits.unknownFunctions())) {
            metadata.requireHarmless(traits.unknownFunctions());
            harmlessFunctions.addAll(traits.unknownFunctions());
        }
    }

    private void requireNoVolatileOverload(Span text) throws SQLException, Declined {
        Optional<String> used = metadata.volatileOverloads().firstIn(text);
        if (used.isPresent()) {
            throw new Declined(used.get() + " has an added form that is volatile, and may have side effects");
        }
    }

    /** Has the source look these names up together. */
    public void foresee(List<Name> names) throws SQLException {
        List<Name> unknown = names.stream()
                .filter(name -> !known.containsKey(name.toString()))
                .limit(MAX_RELATIONS)
                .toList();
        if (!unknown.isEmpty()) {
            metadata.foresee(Questions.aboutTables(unknown));
        }
    }

    /** What these names mean, and all that those read. */
    public List<TableMetadata> behind(List<Name> names) throws SQLException, Declined {
        Map<String, TableMetadata> found = new LinkedHashMap<>();
        for (List<Name> level = names; !level.isEmpty(); ) {
            foresee(level);
            List<Name> below = new ArrayList<>();
            for (Name name : level) {
                TableMetadata table = find(name).orElse(null);
                if (table != null && found.putIfAbsent(table.name(), table) == null) {
                    for (String text : table.texts()) {
                        below.addAll(TableNames.in(lex(text)));
                    }
                }
            }
            level = below;
        }
        return List.copyOf(found.values());
    }

    private Optional<TableMetadata> find(Name name) throws SQLException, Declined {
        Optional<TableMetadata> table = known.get(name.toString());
        if (table == null) {
            Declined.unless(known.size() < MAX_RELATIONS, "it reads more than " + MAX_RELATIONS + " tables and views");
            table = Optional.ofNullable(metadata.table(name));
            known.put(name.toString(), table);
        }
        return table;
    }

    private Span lex(String definition) throws Declined {
        Tokens tokens = Lexer.lex(definition, query.statement().tokens().rules(), false);
        Declined.unless(tokens.opaqueReason() == null, "the definition of a view is not understood");
        return tokens.all();
    }

    private static Declined inView(TableMetadata view, Declined declined) {
        return declined.prefixed(
                (view.viewDefinition() == null ? "in a policy of " : "in the view ") + view.name() + ", ");
    }
}
