package io.braid.it.serve;

import io.braid.it.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A certificate for localhost that signs itself, and its key, as PEM files. */
record Certificates(Path certificate, Path key) {
    private static final String PASSWORD = "scratch";

    static Certificates create(Path directory, String algorithm) throws Exception {
        Path store = directory.resolve(algorithm + ".p12");
        List<String> keytool = new ArrayList<>(List.of(Program.java().replaceFirst("java$", "keytool")));
        keytool.addAll(List.of(("-genkeypair -alias own -dname CN=localhost -ext san=ip:127.0.0.1 -keyalg " + algorithm
                        + " -storepass " + PASSWORD + " -keystore " + store)
                .split(" ", -1)));
        Program.run(keytool, Map.of(), "").assertSucceeded();
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        Certificate own = keys.getCertificate("own");
        return new Certificates(
                write(directory.resolve(algorithm + ".crt"), "CERTIFICATE", own.getEncoded()),
                write(
                        directory.resolve(algorithm + ".key"),
                        "PRIVATE KEY",
                        keys.getKey("own", PASSWORD.toCharArray()).getEncoded()));
    }

    private static Path write(Path file, String label, byte[] content) throws IOException {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(label, lines));
    }
}
