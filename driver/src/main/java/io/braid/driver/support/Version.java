package io.braid.driver.support;

import java.util.ResourceBundle;

/** Braid's version, as the build has written it. */
public final class Version {
    public static final String TEXT =
            ResourceBundle.getBundle("io.braid.driver.support.version").getString("version");

    private Version() {}

    /** One of its numbers, from 0 for the major one. */
    public static int part(int index) {
        return Integer.parseInt(TEXT.split("\\D", -1)[index]);
    }
}
