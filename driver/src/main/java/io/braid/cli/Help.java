package io.braid.cli;

import picocli.CommandLine.Option;

/** The option that each command has. */
final class Help {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this.")
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private boolean isAsked;
}
