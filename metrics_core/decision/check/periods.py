"""The periods of a later file, as totals that can be stored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.drift.signs import Shares, Sign
from metrics_core.analysis.drift.totals import Totals
from metrics_core.analysis.grouping.groups import Groups, by_period
from metrics_core.decision.check.judging import Seen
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
    signs: Sequence[Sign]


@dataclass(frozen=True)
class Period:
    label: str
    seen: Seen
    span: Span | None = None
    failure: Failure | None = None

    def to_dict(self) -> dict[str, Any]:
        seen, failure = self.seen, self.failure
        return {
            "label": self.label,
            "sums": seen.totals.to_dict(),
            "has_outcomes": seen.totals.has_outcomes,
            "everyone": seen.everyone and seen.everyone.to_dict(),
            "unscored": list(seen.unscored),
            "span": self.span and [end.isoformat() for end in self.span],
            "failure": failure and [failure.first, failure.last, [*map(asdict, failure.signs)]],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Period:
        """Early entries have no `everyone`, `unscored` or `failure`."""
        ends = [datetime.fromisoformat(end) for end in data["span"] or ()]
        seen = Seen(
            Totals.from_dict(data["sums"], data["has_outcomes"]),
            Totals.from_dict(data["everyone"], False) if data.get("everyone") else None,
            Unscored(*data.get("unscored", ())),
        )
        failure = None
        if data.get("failure"):
            first, last, signs = data["failure"]
            failure = Failure(first, last, [*map(_sign, signs)])
        return cls(data["label"], seen, (ends[0], ends[1]) if ends else None, failure)


def _sign(data: dict[str, Any]) -> Sign:
    shares = data["shares"]
    kind = NoScore if shares and "no_score_among" in shares else Shares
    return replace(Sign(**data), shares=shares and kind(**shares))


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
            whole = found.get(label, Period(label, Seen(totals), span))
            everyone = whole.seen.totals if whole.seen.totals.cases > totals.cases else None
            found[label] = replace(whole, seen=Seen(totals, everyone))
    if unscored is not None and unscored.date.notna().any():
        nothing = Seen(Totals({name: 0 * sums for name, sums in totals.sums.items()}, False))
        for label, lost, span in _spans(by_period(unscored.date, unit), unscored.date):
            own = found.get(label, Period(label, nothing))
            ends = [*span, *(own.span or ())]
            seen = replace(own.seen, unscored=summed(unscored.iloc[lost]))
            found[label] = Period(label, seen, (min(ends), max(ends)))
    return sorted(found.values(), key=lambda period: period.span or ())
