package io.braid.rewriter.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a condition implies: that one image is at most another, unless an open end is NULL. An <em>image</em> never decreases as its value
 * increases, but may lose precision. Implications only find candidates for the user's own condition, so a loose one costs time and no row.
 *
 * @param mayFail whether computing an image can fail for a stored value
 */
public record Implication(End lesser, End greater, Scale scale, boolean mayFail) {
    /**
     * One side. If it is open, the condition may hold whenever it is NULL.
     *
     * @param checked the image, which on the greater side may fail for a value of which the implication does not hold
     */
    public record End(Expression image, boolean isOpen, Expression checked) {
        public End(Expression image, boolean isOpen) {
            this(image, isOpen, image);
        }
    }

    /**
     * An order of images. Only those on one scale can share buckets.
     *
     * @param collation null if the images are doubles, and otherwise that of the texts that they are
     */
    public record Scale(String name, @Nullable String collation) {
        public static final Scale NUMBERS = new Scale("numbers", null);

        public boolean isText() {
            return collation != null;
        }
    }

    public static Implication of(Expression lesser, Expression greater, Scale scale, boolean mayFail) {
        return new Implication(new End(lesser, false), new End(greater, false), scale, mayFail);
    }

    /** The two that put a point between two ends. */
    public static List<Implication> between(Expression low, Expression point, Expression high, Scale scale) {
        return List.of(of(low, point, scale, true), of(point, high, scale, true));
    }

    public Implication opened(boolean atLesser, boolean atGreater) {
        return new Implication(
                new End(lesser.image, lesser.isOpen || atLesser, lesser.checked),
                new End(greater.image, greater.isOpen || atGreater, greater.checked),
                scale,
                mayFail);
    }

    public Implication thatMayFail() {
        return new Implication(lesser, greater, scale, true);
    }
}
