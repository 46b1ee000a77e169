package io.braid.testkit;

import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;

/** Steps that undo a server's start. Each runs once, the latest first, at the latest when the JVM exits. */
final class Cleanup {
    private final Deque<AutoCloseable> steps = new ArrayDeque<>();

    Cleanup() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::run, "server-cleanup"));
    }

    synchronized void add(AutoCloseable step) {
        steps.push(step);
    }

    synchronized void run() {
        while (!steps.isEmpty()) {
            try {
                steps.pop().close();
            } catch (Exception e) {
                System.getLogger(Cleanup.class.getName()).log(Level.WARNING, "Could not clean up after a server", e);
            }
        }
    }
}
