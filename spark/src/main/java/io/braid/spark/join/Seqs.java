package io.braid.spark.join;

import java.util.List;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Between Scala's sequences and Java's lists. */
final class Seqs {
    private Seqs() {}

    static <T> Seq<T> seq(List<T> list) {
        return JavaConverters.asScalaBuffer(list).toList();
    }

    static <T> List<T> list(Seq<T> seq) {
        return JavaConverters.seqAsJavaList(seq);
    }
}
