package io.braid.spark.compat;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import scala.collection.JavaConverters;
import scala.collection.immutable.Seq;

/** Between Scala's collections and Java's. */
@SuppressWarnings("deprecation") // These are the converters that both Scala 2.12 and 2.13 have.
public final class Seqs {
    private Seqs() {}

    public static <T> Seq<T> seq(List<T> list) {
        return JavaConverters.asScalaBuffer(list).toList();
    }

    public static <T> List<T> list(scala.collection.Seq<T> seq) {
        return JavaConverters.seqAsJavaList(seq);
    }

    public static <T> Iterator<T> iterator(scala.collection.Iterator<T> iterator) {
        return JavaConverters.asJavaIterator(iterator);
    }

    public static <K, V> Map<K, V> map(scala.collection.Map<K, V> map) {
        return JavaConverters.mapAsJavaMap(map);
    }
}
