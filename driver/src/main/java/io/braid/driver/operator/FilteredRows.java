package io.braid.driver.operator;

import io.braid.driver.scan.SourceRows;
import io.braid.rewriter.plan.Condition;
import io.braid.rewriter.query.ilike.IlikePattern;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the rows for which a residual condition is true. */
public final class FilteredRows implements SourceRows {
    private final SourceRows input;
    private final Test condition;
    private int[] kept = new int[0];

    private enum Truth {
        FALSE,
        UNKNOWN,
        TRUE
    }

    private interface Test {
        Truth on(ResultSet row) throws SQLException;
    }

    /** {@code firstSlot} is the column that holds slot 0. */
    public FilteredRows(SourceRows input, Condition condition, int firstSlot) {
        this.input = input;
        this.condition = compile(condition, firstSlot);
    }

    @Override
    public int nextBatch() throws SQLException {
        for (int size = input.nextBatch(); size > 0; size = input.nextBatch()) {
            kept = kept.length < size ? new int[size] : kept;
            int count = 0;
            for (int i = 0; i < size; i++) {
                input.seek(i);
                if (condition.on(input.row()) == Truth.TRUE) {
                    kept[count++] = i;
                }
            }
            if (count > 0) {
                return count;
            }
        }
        return 0;
    }

    @Override
    public void seek(int index) throws SQLException {
        input.seek(kept[index]);
    }

    @Override
    public ResultSet row() {
        return input.row();
    }

    @Override
    public PinnedRow pin() throws SQLException {
        return input.pin();
    }

    private static Test compile(Condition condition, int firstSlot) {
        if (condition instanceof Condition.And and) {
            return junction(and.operands(), Truth.FALSE, Truth.TRUE, firstSlot);
        }
        if (condition instanceof Condition.Or or) {
            return junction(or.operands(), Truth.TRUE, Truth.FALSE, firstSlot);
        }
        if (condition instanceof Condition.Not not) {
            Test operand = compile(not.operand(), firstSlot);
            return row -> switch (operand.on(row)) {
                case TRUE -> Truth.FALSE;
                case FALSE -> Truth.TRUE;
                case UNKNOWN -> Truth.UNKNOWN;
            };
        }
        if (condition instanceof Condition.Computed computed) {
            return row -> {
                boolean holds = row.getInt(firstSlot + computed.slot()) != 0;
                return row.wasNull() ? Truth.UNKNOWN : truth(holds);
            };
        }
        return new Match((Condition.Matches) condition, firstSlot);
    }

    /** One {@code decisive} operand settles it; otherwise it is {@code neutral} unless an operand is unknown. */
    private static Test junction(List<Condition> operands, Truth decisive, Truth neutral, int firstSlot) {
        Test[] tests =
                operands.stream().map(operand -> compile(operand, firstSlot)).toArray(Test[]::new);
        return row -> {
            Truth result = neutral;
            for (Test test : tests) {
                Truth truth = test.on(row);
                if (truth == decisive) {
                    return decisive;
                }
                result = truth == Truth.UNKNOWN ? truth : result;
            }
            return result;
        };
    }

    private static Truth truth(boolean holds) {
        return holds ? Truth.TRUE : Truth.FALSE;
    }

    /** Compiles the pattern again only when it changes. */
    private static final class Match implements Test {
        private final Condition.Matches operands;
        private final int firstSlot;
        private @Nullable IlikePattern compiled;
        private String lastPattern = "";
        private String lastEscape = "";

        Match(Condition.Matches operands, int firstSlot) {
            this.operands = operands;
            this.firstSlot = firstSlot;
        }

        @Override
        public Truth on(ResultSet row) throws SQLException {
            String subject = text(operands.subject(), row);
            String pattern = text(operands.pattern(), row);
            String escape = text(operands.escape(), row);
            if (subject == null || pattern == null || escape == null) {
                return Truth.UNKNOWN;
            }
            if (compiled == null || !pattern.equals(lastPattern) || !escape.equals(lastEscape)) {
                compiled = IlikePattern.compile(pattern, escape);
                lastPattern = pattern;
                lastEscape = escape;
            }
            return truth(compiled.matches(subject));
        }

        private @Nullable String text(Condition.Text text, ResultSet row) throws SQLException {
            return text instanceof Condition.Slot slot
                    ? row.getString(firstSlot + slot.slot())
                    : ((Condition.Constant) text).value();
        }
    }
}
