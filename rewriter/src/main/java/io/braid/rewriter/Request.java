package io.braid.rewriter;

import org.jspecify.annotations.Nullable;

/**
 * What one execution asks for, beyond its text.
 *
 * @param maxRows the statement's row limit, or 0
 * @param whyVendorResult why the result must be the vendor's own, as when it scrolls; null if Braid may make it
 */
public record Request(long maxRows, @Nullable String whyVendorResult) {}
