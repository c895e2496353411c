"""Between rules and ledgers: the totals under a rule, and the rule that gives some totals."""

from collections.abc import Iterable

from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep, columns_of, sweep_with
from metrics_core.policy import (
    AsPredicted,
    Bands,
    Cut,
    Everything,
    FlagPolicy,
    Nothing,
    Score,
    Threshold,
)
from metrics_core.policy.flagging import Choices
from metrics_core.predictions import Predictions


def by_choices(
    predictions: Predictions, choices: Choices, like: Sweep, measures: Iterable[str], two: bool
) -> Ledger:
    """Any choices are two cuts of a sweep that takes the choice for the score."""
    ranked = sweep_with(predictions, columns_of(predictions, sorted(measures)), choices)
    return ranked.with_scales(like.scales).at(1, 2 if two else None)


def ledger_of(
    policy: FlagPolicy, predictions: Predictions, sweep: Sweep, measures: Iterable[str] = ()
) -> Ledger:
    """`sweep` is that of the predictions, with those measures."""
    if policy.cuts:
        return sweep.at(*policy.cuts)
    return by_choices(
        predictions, policy.choices(predictions), sweep, measures, bool(policy.actions)
    )


def _cut_at(sweep: Sweep, threshold: float) -> Cut:
    return Cut(threshold, sweep.gap(sweep.at(threshold)))


def at_pair(
    sweep: Sweep, score: Score, actions: tuple[str, ...], first: float | None, second: float | None
) -> FlagPolicy:
    cuts = [None if t is None else _cut_at(sweep, t) for t in (first, second)]
    return Bands(score, actions, first=cuts[0] or cuts[1], second=cuts[1])


def at_threshold(
    sweep: Sweep, score: Score, actions: tuple[str, ...], threshold: float
) -> FlagPolicy:
    """With two actions, a threshold gives the first."""
    if actions:
        return at_pair(sweep, score, actions, threshold, None)
    return Threshold(score, cut=_cut_at(sweep, threshold))


def policy_of(
    ledger: Ledger, score: Score, actions: tuple[str, ...], has_score: bool
) -> FlagPolicy:
    """Each cut is written as the shortest decimal that flags the same cases."""
    sweep: Sweep = ledger.sweep

    def cut(at: Ledger) -> Cut | None:
        (threshold,) = sweep.written([sweep.step_at(at)])
        return None if threshold is None else Cut(threshold, sweep.gap(at))

    first = cut(ledger)
    if ledger.second_rows:
        return Bands(score, actions, first=first, second=cut(ledger.rule_in))
    if first is None:
        return Nothing(score, actions)
    if first.gap and first.gap[1] is None:
        return Everything(score, actions, first.threshold if has_score else None)
    if not has_score:
        return AsPredicted(score, actions)
    return at_threshold(sweep, score, actions, first.threshold)
