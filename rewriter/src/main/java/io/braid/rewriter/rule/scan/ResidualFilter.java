package io.braid.rewriter.rule.scan;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.plan.Condition;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.ilike.Ilike;
import io.braid.rewriter.query.ilike.IlikePattern;
import io.braid.rewriter.query.ilike.IlikeTranslation;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.NullTests;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The conjuncts of a {@code WHERE} clause that the source cannot run.
 *
 * <pre>
 * WHERE day > d AND (shade = 'teal' OR finish ILIKE 'gloss')
 *
 * pushed: day > d      slots: shade = 'teal', finish      residual: slot 0 OR slot 1 ILIKE 'gloss'
 * </pre>
 */
record ResidualFilter(Condition condition, String text, String reason) {
    /** Pushes into the selection what the source can run, and returns what is left. */
    static Optional<ResidualFilter> split(Block block, Selection selection, Context context)
            throws SQLException, Declined {
        Splitter splitter = new Splitter(selection, context);
        List<Condition> conditions = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        for (Predicate conjunct : block.conjuncts()) {
            if (splitter.hasResidual(conjunct)) {
                context.query().traits(conjunct.span()).requireRowByRow();
                conditions.add(splitter.condition(conjunct));
                texts.add(conjunct.span().toString());
                if (splitter.canPrefilter(conjunct)) {
                    selection.pushPrefilter(conjunct);
                }
            } else {
                selection.push(conjunct);
            }
        }
        splitter.requireOthersExact();
        String reason = context.dialect().whyIlikeIsResidual();
        return conditions.isEmpty() || reason == null
                ? Optional.empty()
                : Optional.of(new ResidualFilter(new Condition.And(conditions), String.join(", ", texts), reason));
    }

    Plan over(Plan input) {
        return new Plan.Filter(input, condition, text, reason);
    }

    private static final class Splitter {
        private final Selection selection;
        private final Context context;
        private final Map<Span, Ilike> ilikes = new HashMap<>();
        private final Set<Ilike> evaluated = new HashSet<>();

        Splitter(Selection selection, Context context) {
            this.selection = selection;
            this.context = context;
            context.query().ilikes().forEach(ilike -> ilikes.put(ilike.span(), ilike));
        }

        boolean hasResidual(Predicate predicate) {
            if (predicate instanceof Predicate.And and) {
                return and.operands().stream().anyMatch(this::hasResidual);
            }
            if (predicate instanceof Predicate.Or or) {
                return or.operands().stream().anyMatch(this::hasResidual);
            }
            return predicate instanceof Predicate.Not not
                    ? hasResidual(not.operand())
                    : ilikes.containsKey(predicate.span());
        }

        Condition condition(Predicate predicate) throws SQLException, Declined {
            if (!hasResidual(predicate)) {
                NullTests.requireMovable(predicate.span(), selection, context);
                return new Condition.Computed(
                        selection.slot(context.dialect().asTruthValue(selection.render(predicate.span()))));
            }
            if (predicate instanceof Predicate.And and) {
                return new Condition.And(conditions(and.operands()));
            }
            if (predicate instanceof Predicate.Or or) {
                return new Condition.Or(conditions(or.operands()));
            }
            if (predicate instanceof Predicate.Not not) {
                return new Condition.Not(condition(not.operand()));
            }
            Ilike ilike = requireNonNull(ilikes.get(predicate.span()));
            evaluated.add(ilike);
            Condition.Text escape =
                    ilike.escape() == null ? new Condition.Constant(IlikePattern.DEFAULT_ESCAPE) : text(ilike.escape());
            Condition matches = new Condition.Matches(text(ilike.subject()), text(ilike.pattern()), escape);
            return ilike.negated() ? new Condition.Not(matches) : matches;
        }

        /** Every server folds an ASCII pattern as the driver does, so its translation loses no row. */
        boolean canPrefilter(Predicate conjunct) {
            Ilike ilike = ilikes.get(conjunct.span());
            if (ilike == null
                    || !context.query().isTranslated()
                    || context.query().traits(ilike.span()).unrepeatable() != null) {
                return false;
            }
            String pattern = constant(ilike.pattern());
            boolean exact = ilike.escape() == null
                    || (Literals.string(ilike.escape()) != null && Literals.string(ilike.pattern()) != null);
            return exact && pattern != null && pattern.chars().allMatch(c -> c < 0x80);
        }

        void requireOthersExact() throws SQLException {
            for (Ilike ilike : ilikes.values()) {
                if (context.query().isTranslated() && !evaluated.contains(ilike)) {
                    IlikeTranslation.requireExact(ilike, context.metadata()::parameter);
                }
            }
        }

        private List<Condition> conditions(List<Predicate> operands) throws SQLException, Declined {
            List<Condition> conditions = new ArrayList<>();
            for (Predicate operand : operands) {
                conditions.add(condition(operand));
            }
            return conditions;
        }

        private Condition.Text text(Span operand) throws SQLException {
            String constant = constant(operand);
            return constant != null
                    ? new Condition.Constant(constant)
                    : new Condition.Slot(selection.slot(
                            context.dialect().asText(context.query().operand(operand))));
        }

        private @Nullable String constant(Span operand) {
            if (operand.size() == 1 && operand.is(0, TokenKind.PARAMETER)) {
                return context.metadata().parameter(operand.parameter(0)) instanceof String value ? value : null;
            }
            return Literals.string(operand);
        }
    }
}
