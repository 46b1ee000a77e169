package io.braid.rewriter.golden;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.sql.syntax.Identifier;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The own source and one other, at a fixed time. Every parameter is 5. */
record FakeCatalogs(Catalog own, Catalog other, Meaning meaning) implements Catalogs {
    @Override
    public Catalog get(Identifier name) {
        return name == null ? own : other;
    }

    @Override
    public Expr.Constant parameter(int number) {
        return Constants.of(5);
    }

    @Override
    public Clock clock() {
        return Clock.fixed(Instant.parse("2026-12-31T12:00:00Z"), ZoneOffset.UTC);
    }

    @Override
    public ZoneId zone() {
        return ZoneId.of("Europe/Berlin");
    }
}
