"""The periods of a later file, as totals that can be stored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metrics_core.analysis.drift.effects import from_stored, pooled, to_stored
from metrics_core.analysis.drift.summary import RuleSummary
from metrics_core.analysis.drift.tests import DriftTest, Shares
from metrics_core.analysis.grouping.groups import Groups, by_period
from metrics_core.decision.check.judging import Observed, Span
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.check.unscored import NoScore, Unscored
from metrics_core.evaluation import calendar
from metrics_core.evaluation.across.segments import period_groups
from metrics_core.predictions import Predictions


class Failure(NamedTuple):
    """What a check found in its rows, or in other periods, and a month's totals cannot show."""

    first: str
    last: str
    tests: Sequence[DriftTest]


@dataclass(frozen=True)
class Period:
    label: str
    observed: Observed
    span: Span | None = None
    failure: Failure | None = None
    volume: float | None = None  # what its own dates show, where a limit is for each period

    def to_dict(self) -> dict[str, Any]:
        observed, failure = self.observed, self.failure
        return {
            "label": self.label,
            "sums": observed.totals.to_dict(),
            "has_outcomes": observed.totals.has_outcomes,
            "everyone": observed.everyone and observed.everyone.to_dict(),
            "design_effects": to_stored(observed.totals.effects),
            "everyone_design_effects": to_stored(observed.whole.effects),
            "of_untypical_file": observed.of_untypical_file,
            "volume": self.volume,
            "unscored": list(observed.unscored),
            "span": self.span and [end.isoformat() for end in self.span],
            "failure": failure and [failure.first, failure.last, [*map(asdict, failure.tests)]],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Period:
        """Earlier releases stored fewer keys, the first only those that are indexed here."""
        ends = [datetime.fromisoformat(end) for end in data["span"] or ()]

        def summary(sums: str, has_outcomes: bool, effects: str) -> RuleSummary:
            own = RuleSummary.from_dict(data[sums], has_outcomes)
            return replace(own, effects=from_stored(data.get(effects, {})))

        observed = Observed(
            summary("sums", data["has_outcomes"], "design_effects"),
            summary("everyone", False, "everyone_design_effects") if data.get("everyone") else None,
            Unscored(*data.get("unscored", ())),
            data.get("of_untypical_file", False),
        )
        failure = None
        if data.get("failure"):
            first, last, tests = data["failure"]
            failure = Failure(first, last, [*map(_test, tests)])
        span = (ends[0], ends[1]) if ends else None
        return cls(data["label"], observed, span, failure, data.get("volume"))


def _test(data: dict[str, Any]) -> DriftTest:
    shares = data["shares"]
    kind = NoScore if shares and "no_score_among" in shares else Shares
    return replace(DriftTest(**data), shares=shares and kind(**shares))


def summed(unscored: pd.DataFrame) -> Unscored:
    return Unscored(*(float(unscored[name].sum()) for name in Unscored._fields))


def _spans(groups: Groups, dates: pd.Series) -> Iterator[tuple[str, Any, Span]]:
    """Cases with no date are left out."""
    dates = dates.dt.tz_localize(None)
    for label, rows in zip(groups.labels[: groups.dated], groups.rows, strict=False):
        own = dates.iloc[rows]
        yield (
            label,
            rows,
            (own.min().to_pydatetime(warn=False), own.max().to_pydatetime(warn=False)),
        )


def volume_shown(promise: Promise, rows: Predictions) -> float | None:
    """The cases per period that a capacity or budget must cover, if the dates show more.

    Fewer than the record's are not taken, since the file may be a sample.
    """
    agreed = promise.record.agreed
    if agreed.volume is None or all(limit.outside is not None for limit in promise.limits):
        return None
    shown = calendar.volume_in(rows, agreed.period)
    return None if shown is None else max(shown, agreed.volume)


def _summaries(promise: Promise, rows: Predictions, groups: Groups) -> list[RuleSummary]:
    """For each dated period, with the design effects that all of them together show."""
    members = groups.rows[: groups.dated]
    summaries = [promise.summarise(rows.take(own)) for own in members]
    effects = pooled([(own.effects, own.cases) for own in summaries])
    if groups.unit == "day" and len(members) > 1:
        # One day cannot show how much days vary, so each is given what the other days show.
        others = (np.flatnonzero(groups.codes != n) for n in range(len(members)))
        effects = [promise.summarise(rows.take(rest)).effects for rest in others]
    return [replace(own, effects=found) for own, found in zip(summaries, effects, strict=True)]


def periods_of(
    promise: Promise,
    readings: Sequence[Predictions],
    unscored: pd.DataFrame | None,
    unit: str | None,
) -> list[Period] | None:
    """`readings` is of every case with a score and then, if they are fewer, those with outcomes."""
    found: dict[str, Period] = {}
    for rows in readings:
        if (groups := period_groups(rows, unit)) is None:
            return None
        unit, spans = groups.unit, _spans(groups, rows.kept[groups.column])
        has_own_volume = calendar.is_as_long(unit, promise.record.agreed.period)
        for (label, members, span), totals in zip(
            spans, _summaries(promise, rows, groups), strict=True
        ):
            if label not in found:
                volume = volume_shown(promise, rows.take(members)) if has_own_volume else None
                found[label] = Period(label, Observed(totals), span, volume=volume)
            whole = found[label].observed.totals
            everyone = whole if whole.cases > totals.cases else None
            found[label] = replace(found[label], observed=Observed(totals, everyone))
    if unscored is not None and unscored.date.notna().any():
        nothing = Observed(
            RuleSummary({name: 0 * sums for name, sums in totals.sums.items()}, False)
        )
        for label, lost, span in _spans(by_period(unscored.date, unit), unscored.date):
            own = found.get(label, Period(label, nothing))
            ends = [*span, *(own.span or ())]
            observed = replace(own.observed, unscored=summed(unscored.iloc[lost]))
            found[label] = replace(own, observed=observed, span=(min(ends), max(ends)))
    periods = sorted(found.values(), key=lambda period: period.span or ())
    if unit == "week" and periods and (first := periods[0].span):
        # A week is named for its Monday, which may be before the file begins.
        periods[0] = replace(periods[0], label=first[0].date().isoformat())
    return periods
