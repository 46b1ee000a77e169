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
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Term;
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
        for (Term conjunct : block.conjuncts()) {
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

        boolean hasResidual(Term condition) {
            return ilikes.containsKey(condition.span())
                    || condition.operandsOf("and", "or", "not").stream().anyMatch(this::hasResidual);
        }

        Condition condition(Term predicate) throws SQLException, Declined {
            if (!hasResidual(predicate)) {
                NullTests.requireMovable(predicate, selection, context);
                return new Condition.Computed(
                        selection.slot(context.dialect().asTruthValue(selection.render(predicate.span()))));
            }
            if (predicate.is("and")) {
                return new Condition.And(conditions(predicate.operandsOf("and")));
            }
            if (predicate.is("or")) {
                return new Condition.Or(conditions(predicate.operandsOf("or")));
            }
            if (predicate.is("not")) {
                return new Condition.Not(condition(predicate.operandsOf("not").get(0)));
            }
            Ilike ilike = requireNonNull(ilikes.get(predicate.span()));
            evaluated.add(ilike);
            Condition.Text escape =
                    ilike.escape() == null ? new Condition.Constant(IlikePattern.DEFAULT_ESCAPE) : text(ilike.escape());
            Condition matches = new Condition.Matches(text(ilike.subject()), text(ilike.pattern()), escape);
            return ilike.isNegated() ? new Condition.Not(matches) : matches;
        }

        /** Every server folds an ASCII pattern as the driver does, so its translation loses no row. */
        boolean canPrefilter(Term conjunct) {
            Ilike ilike = ilikes.get(conjunct.span());
            if (ilike == null
                    || !context.query().isTranslated()
                    || context.query().traits(ilike.span()).unrepeatable() != null) {
                return false;
            }
            String pattern = constant(ilike.pattern());
            boolean exact = ilike.escape() == null
                    || (ilike.escape().string() != null && ilike.pattern().string() != null);
            return exact && pattern != null && pattern.chars().allMatch(c -> c < 0x80);
        }

        void requireOthersExact() throws SQLException {
            for (Ilike ilike : ilikes.values()) {
                if (context.query().isTranslated() && !evaluated.contains(ilike)) {
                    IlikeTranslation.requireExact(ilike, context.metadata()::parameter);
                }
            }
        }

        private List<Condition> conditions(List<Term> operands) throws SQLException, Declined {
            List<Condition> conditions = new ArrayList<>();
            for (Term operand : operands) {
                conditions.add(condition(operand));
            }
            return conditions;
        }

        private Condition.Text text(Term operand) throws SQLException {
            String constant = constant(operand);
            return constant != null
                    ? new Condition.Constant(constant)
                    : new Condition.Slot(selection.slot(
                            context.dialect().asText(context.query().operand(operand))));
        }

        private @Nullable String constant(Term operand) {
            if (operand instanceof Term.Parameter parameter) {
                return context.metadata().parameter(parameter.number()) instanceof String value ? value : null;
            }
            return operand.string();
        }
    }
}
