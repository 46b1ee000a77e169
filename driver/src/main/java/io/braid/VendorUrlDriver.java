package io.braid;

import io.braid.driver.config.BraidUrl;
import org.jspecify.annotations.Nullable;

/**
 * Braid under the vendor's own URL, for tools that choose their dialect by a URL's prefix. It is registered nowhere, as
 * it would take every other driver's connections; give the tool this class's name.
 */
public final class VendorUrlDriver extends BraidDriver {
    @Override
    public boolean acceptsURL(@Nullable String url) {
        return BraidUrl.acceptsVendors(url);
    }
}
