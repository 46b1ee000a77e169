package io.braid.rewriter.federation.pushdown;

/** An equality by which a fragment can be asked for only the keys that something else has. */
public record KeyLink(Source source, Fragment target, JoinKeys keys) {
    /** Where the keys come from. */
    public sealed interface Source permits Column, OwnKeys {}

    /** One of the items of another fragment. */
    public record Column(Fragment fragment, int index) implements Source {}

    /** More keys than this are not sent. */
    public int most() {
        return keys.most(target.estimatedRows());
    }

    public boolean comesFrom(Fragment fragment) {
        return source instanceof Column column && column.fragment.equals(fragment);
    }
}
