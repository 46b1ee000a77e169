package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;

/** Tells whether two expressions are the same but for their columns. */
final class Twins {
    private Twins() {}

    /** Whether two columns in the same place count as the same. */
    interface Columns {
        boolean match(Term.Column a, Term.Column b) throws SQLException, Declined;
    }

    static boolean are(Term a, Term b, Columns columns) throws SQLException, Declined {
        if (a instanceof Term.Column first && b instanceof Term.Column second) {
            return columns.match(first, second);
        }
        if (a.columns().isEmpty()) {
            return a.isSameAs(b);
        }
        if (a instanceof Term.Operation first && b instanceof Term.Operation second) {
            return first.operator().equals(second.operator()) && are(first.operands(), second.operands(), columns);
        }
        if (a instanceof Term.Cast first && b instanceof Term.Cast second) {
            return first.type().toString().equalsIgnoreCase(second.type().toString())
                    && are(first.operand(), second.operand(), columns);
        }
        return a instanceof Term.Call first
                && b instanceof Term.Call second
                && first.isPlain()
                && second.isPlain()
                && first.function().equals(second.function())
                && first.keywords().equals(second.keywords())
                && are(first.arguments(), second.arguments(), columns);
    }

    private static boolean are(List<Term> a, List<Term> b, Columns columns) throws SQLException, Declined {
        boolean areTwins = a.size() == b.size();
        for (int i = 0; areTwins && i < a.size(); i++) {
            areTwins = are(a.get(i), b.get(i), columns);
        }
        return areTwins;
    }
}
