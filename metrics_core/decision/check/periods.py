"""The periods of a later file, as totals that can be stored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.drift.summary import RuleSummary
from metrics_core.analysis.drift.tests import DriftTest, Shares
from metrics_core.analysis.grouping.groups import Groups, by_period
from metrics_core.decision.check.judging import Observed
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.check.unscored import NoScore, Unscored
from metrics_core.evaluation.across.over_time import in_each
from metrics_core.evaluation.across.segments import breakdown, period_groups
from metrics_core.evaluation.binary import BinaryReport

Span = tuple[datetime, datetime]  # a first and a last case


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

    def to_dict(self) -> dict[str, Any]:
        observed, failure = self.observed, self.failure
        return {
            "label": self.label,
            "sums": observed.totals.to_dict(),
            "has_outcomes": observed.totals.has_outcomes,
            "everyone": observed.everyone and observed.everyone.to_dict(),
            "unscored": list(observed.unscored),
            "span": self.span and [end.isoformat() for end in self.span],
            "failure": failure and [failure.first, failure.last, [*map(asdict, failure.tests)]],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Period:
        """Early entries have no `everyone`, `unscored` or `failure`."""
        ends = [datetime.fromisoformat(end) for end in data["span"] or ()]
        observed = Observed(
            RuleSummary.from_dict(data["sums"], data["has_outcomes"]),
            RuleSummary.from_dict(data["everyone"], False) if data.get("everyone") else None,
            Unscored(*data.get("unscored", ())),
        )
        failure = None
        if data.get("failure"):
            first, last, tests = data["failure"]
            failure = Failure(first, last, [*map(_test, tests)])
        return cls(data["label"], observed, (ends[0], ends[1]) if ends else None, failure)


def _test(data: dict[str, Any]) -> DriftTest:
    shares = data["shares"]
    kind = NoScore if shares and "no_score_among" in shares else Shares
    return replace(DriftTest(**data), shares=shares and kind(**shares))


def summed(unscored: pd.DataFrame) -> Unscored:
    return Unscored(*(float(unscored[name].sum()) for name in Unscored._fields))


def _spans(groups: Groups, dates: pd.Series) -> Iterator[tuple[str, Any, Span]]:
    """Cases with no date are left out."""
    dates, dated = dates.dt.tz_localize(None), len(groups) - groups.has_missing
    for label, rows in zip(groups.labels[:dated], groups.rows, strict=False):
        own = dates.iloc[rows]
        yield (
            label,
            rows,
            (own.min().to_pydatetime(warn=False), own.max().to_pydatetime(warn=False)),
        )


def periods_of(
    promise: Promise,
    readings: Sequence[tuple[BinaryReport, Point]],
    unscored: pd.DataFrame | None,
    unit: str | None,
) -> list[Period] | None:
    """`readings` is of every case with a score and then, if they are fewer, those with outcomes."""
    found: dict[str, Period] = {}
    for report, point in readings:
        rows = report.predictions
        if (groups := period_groups(rows, unit)) is None:
            return None
        unit, each = groups.unit, in_each(report, breakdown(report, groups, point))
        spans = _spans(groups, rows.kept[groups.column])
        for (label, _, span), (ledger, scores) in zip(spans, each, strict=False):
            totals = promise.totals(ledger, scores, rows.has_outcomes)
            whole = found.get(label, Period(label, Observed(totals), span))
            everyone = whole.observed.totals if whole.observed.totals.cases > totals.cases else None
            found[label] = replace(whole, observed=Observed(totals, everyone))
    if unscored is not None and unscored.date.notna().any():
        nothing = Observed(
            RuleSummary({name: 0 * sums for name, sums in totals.sums.items()}, False)
        )
        for label, lost, span in _spans(by_period(unscored.date, unit), unscored.date):
            own = found.get(label, Period(label, nothing))
            ends = [*span, *(own.span or ())]
            observed = replace(own.observed, unscored=summed(unscored.iloc[lost]))
            found[label] = Period(label, observed, (min(ends), max(ends)))
    return sorted(found.values(), key=lambda period: period.span or ())
