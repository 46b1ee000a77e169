package io.braid.rewriter.dialect.warehouse;

import java.util.Optional;

/** Azure Synapse. Its dedicated pools have no {@code OFFSET}, which Braid never writes. */
final class SynapseDialect extends SqlServerDialect {
    SynapseDialect() {
        super("Azure Synapse");
    }

    @Override
    public boolean billsPerQuery() {
        return true;
    }

    @Override
    public Optional<String> sizeQuery() {
        return Optional.empty();
    }
}
