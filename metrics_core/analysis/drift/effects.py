"""The design effect of each drift test, kept with a summary because its rows are not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.areas import roc_auc_variance
from metrics_core.analysis.uncertainty.from_sweep import counted, form_totals
from metrics_core.analysis.uncertainty.intervals import share_of
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import NO_EFFECT, DesignEffect, largest, variance_of

Effects = Mapping[str, DesignEffect]  # by the test's code. One that could not be measured is absent

# A change within the later cases also raises their design effect, and so would hide itself.
_MOST_GROWTH = 5.0


def effect_of(totals: Totals) -> DesignEffect:
    return variance_of(totals).effect


def measured(effects: Effects) -> dict[str, DesignEffect]:
    return {code: effect for code, effect in effects.items() if effect.clusters}


def model_effects(ledger: Ledger, scores: Sweep | None, marks: Sequence[float]) -> Effects:
    """For the tests of `tests.changes`."""
    if not ledger.sweep.negative.clusterings:
        return {}
    positives = LinearForm.counting(tp=1, fn=1)
    shifts = []
    for cut in (ledger, *(scores.at(mark) for mark in marks if scores)):
        sides = ((cut.sweep.positive, cut.positive_rows), (cut.sweep.negative, cut.negative_rows))
        of_positives, of_negatives = (
            share_of(counted(side, 0, rows), counted(side, rows, len(side))) for side, rows in sides
        )
        shifts += [effect_of(of_negatives), effect_of(of_positives + of_negatives)]
    ranking = scores and scores.remembered(roc_auc_variance)
    return measured(
        {
            "rate_changed": effect_of(form_totals(ledger, positives)),
            "recall_fell": effect_of(form_totals(ledger, LinearForm.counting(tp=1), positives)),
            "ranking_fell": ranking.effect if ranking else NO_EFFECT,
            "scores_shifted": largest(shifts),
        }
    )


def averaged(parts: Sequence[tuple[Effects, float]]) -> Effects:
    """Of some periods taken together. Each comes with its number of cases."""
    found = {}
    for code in {code for effects, _ in parts for code in effects}:
        known = [(effects[code], max(1.0, cases)) for effects, cases in parts if code in effects]
        ratio = sum(own.ratio * cases for own, cases in known) / sum(cases for _, cases in known)
        found[code] = DesignEffect(ratio, max(own.df for own, _ in known))
    return found


def pooled(periods: Sequence[tuple[Effects, float]]) -> list[Effects]:
    """For each period of one file: its own effect or the average of all, whichever is larger.

    A week has too few days to measure their variance well, but all the weeks together have enough.
    """
    found: list[dict[str, DesignEffect]] = [{} for _ in periods]
    for code, average in averaged(periods).items():
        df = sum(effects[code].df for effects, _ in periods if code in effects)
        for result, (effects, _) in zip(found, periods, strict=True):
            result[code] = DesignEffect(max(average.ratio, effects.get(code, average).ratio), df)
    return list(found)


def between(then: tuple[Effects, float], now: tuple[Effects, float], code: str) -> DesignEffect:
    """On the difference between earlier and later cases. A side with none takes the other's."""
    before, after = then[0].get(code), now[0].get(code)
    if before is None or after is None:
        return before or after or NO_EFFECT
    # Later cases that happen to have had no extreme day get at least the earlier ones' effect.
    later = min(max(before.ratio, after.ratio), _MOST_GROWTH * max(1.0, before.ratio))
    # Each side's part of the variance is inversely proportional to its number of cases.
    ratio = (before.ratio * now[1] + later * then[1]) / max(1.0, then[1] + now[1])
    return replace(before, ratio=ratio, df=before.df + after.df)


def to_stored(effects: Effects) -> dict[str, tuple[float, float]]:
    return {code: (effect.ratio, effect.df) for code, effect in sorted(effects.items())}


def from_stored(stored: Mapping[str, Sequence[float]]) -> Effects:
    return {code: DesignEffect(ratio, df) for code, (ratio, df) in stored.items()}
