package io.braid.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/** The peers that run as programs of their own, which {@code testkit/install-server} unpacks. */
final class PeerPrograms {
    private PeerPrograms() {}

    /** Unpacks one if need be, and returns the directory of its programs. */
    static Path install(String name) throws IOException {
        Process installer = new ProcessBuilder("testkit/install-server", name)
                .redirectError(Redirect.INHERIT)
                .start();
        String programs = installer.inputReader(UTF_8).readLine();
        if (programs == null) {
            throw new IOException(name + " could not be installed");
        }
        return Path.of(programs);
    }
}
