package io.braid.it;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Waits for something that another thread or the server does. */
public final class Eventually {
    /** Far more than the second that stopping may take, as the machine may be busy. */
    public static final Duration SOON = Duration.ofSeconds(5);

    public interface Check {
        void run() throws Exception;
    }

    private Eventually() {}

    /** Repeats the assertions until they hold, or else fails with the last. */
    public static void soon(Check check) throws Exception {
        within(SOON, check);
    }

    public static void within(Duration limit, Check check) throws Exception {
        long start = System.nanoTime();
        while (true) {
            try {
                check.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - start > limit.toNanos()) {
                    throw notYet;
                }
                TimeUnit.MILLISECONDS.sleep(20);
            }
        }
    }
}
