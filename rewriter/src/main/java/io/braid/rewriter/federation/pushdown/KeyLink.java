package io.braid.rewriter.federation.pushdown;

/** A condition by which a fragment can be asked for only the rows that match the keys, or lie within the limits, that something else has. */
public record KeyLink(Source source, Fragment target, Keys keys) {
    /** Where the keys come from. */
    public sealed interface Source permits FragmentKeys, OwnKeys {}

    /** One of the items of another fragment. */
    public record FragmentKeys(Fragment fragment, int index) implements Source {}

    /** More keys than this are not sent. */
    public int most() {
        return keys.most(target.estimatedRows());
    }

    public boolean comesFrom(Fragment fragment) {
        return source instanceof FragmentKeys sender && sender.fragment.equals(fragment);
    }
}
