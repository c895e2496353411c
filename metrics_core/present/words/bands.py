"""The table of bands: its columns, and what it shows in a sentence."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.metrics import METRICS
from metrics_core.analysis.tables.bands import Band
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, count, percent, plain
from metrics_core.grid import Grid
from metrics_core.present.words import measures, tables
from metrics_core.present.words.verdict import in_profit
from metrics_core.typed import typed_number

MOST_CUTS = 50


@dataclass(frozen=True)
class Row:
    scores: str
    band: Band
    point: Point  # flagging this band and all before it
    intervals: dict[str, Interval | None]  # by column


@dataclass(frozen=True)
class Column:
    name: str
    meaning: str
    value: Callable[[Row], float | None]
    write: Callable[[float | None], str] = count
    also: Sequence[str] = ()
    style: str = "whole"  # in a spreadsheet

    @property
    def title(self) -> str:
        """With its other names, so that a search for any of them finds it."""
        return f"{self.name} ({', '.join(self.also)})" if self.also else self.name


class Series(NamedTuple):
    name: str
    style: str
    values: list[float | None]


def columns(report: BinaryReport) -> dict[str, Column]:
    """All that can be chosen: those of the band alone, then those of flagging down to it."""
    cases, positives = (report.words.many(noun) for noun in ("case", "positive"))
    rate, total = partial(percent, places=1), report.sweep.total
    found = {
        "cases": Column(capital(cases), "How many are in the band.", lambda r: r.band.cases),
        "positives": Column(
            capital(positives), "How many are in the band.", lambda r: r.band.positives
        ),
        "rate": Column(
            "Rate in band",
            f"The share of the band's {cases} that are {positives}.",
            lambda r: r.band.rate,
            rate,
            ["event rate"],
            "rate",
        ),
        "band_lift": Column(
            "Lift in band",
            f"That rate over the rate among all {cases}.",
            lambda r: r.band.lift,
            partial(measures.written, "lift"),
            style="ratio",
        ),
        "flagged": Column("Flagged", "How many are flagged.", lambda r: r.point.flagged),
        "flagged_share": Column(
            "Share flagged",
            f"The share of all {cases} that are flagged.",
            lambda r: r.point.flagged / total,
            percent,
            ["depth"],
            "rate",
        ),
    }
    for key, metric in METRICS.items():
        if key != "fbeta" or report.scenario.beta != 1:
            found[key] = Column(
                measures.name_of(key, report),
                measures.meaning_of(key, report),
                partial(_metric, key),
                partial(measures.written, key),
                measures.other_names(key, report),
                "rate" if metric.is_share else "ratio",
            )
    if report.prices:
        sign, name = -1 if in_profit(report) else 1, tables.total_name(report)
        found["cost"] = Column(
            name,
            f"The total {name.lower()} {report.scope}.",
            lambda r: sign * (r.point.cost or 0) + 0.0,
            partial(formats.money, unit=report.words.unit),
        )
    return found


def _metric(key: str, row: Row) -> float | None:
    return getattr(row.point, key)


def usual_columns(report: BinaryReport) -> list[str]:
    own = ["cases", "positives", "rate", "band_lift", *measures.own_keys(report)]
    return own + (["cost"] if report.prices else [])


def _named(report: BinaryReport) -> list[tuple[str, float]]:
    """Today's cuts and the recommended ones, on the file's scale."""
    return [
        (name, report.score.shown(cut))
        for name, point in (
            (report.baseline.label.lower(), report.current),
            ("recommended", report.recommended),
        )
        if point and point.policy.cuts
        for cut in point.policy.thresholds
        if cut is not None
    ]


def suggested_cuts(report: BinaryReport) -> list[float]:
    """To start from: today's and the recommended, and the best F1 or the middle."""
    tenths, f1 = report.model.bands or [], report.choice.best_f1
    other = f1.threshold if f1 and f1.threshold is not None else tenths[len(tenths) // 2].threshold
    return sorted({*(cut for _, cut in _named(report)), report.score.shown(other)})


def typed_cuts(text: str, mark: str = ".") -> list[float]:
    """Numbers parted by spaces or semicolons. A comma may stand before the space."""
    cuts = set()
    for part in text.replace(";", " ").split():
        number = typed_number(part.removesuffix(","), mark)
        if number is None:
            raise InputError(
                f"Cuts: '{part[:40]}' is not a number. Put a space between one cut and the next."
            )
        cuts.add(number)
    if len(cuts) > MOST_CUTS:
        raise InputError(f"Cuts: that is {len(cuts)}, and the table takes {MOST_CUTS} at most.")
    return sorted(cuts)


def rows(report: BinaryReport, cuts: Iterable[float] | None = None) -> list[Row]:
    """By tenths, or at cuts on the file's own scale."""
    own = None if cuts is None else [report.score.typed(cut) for cut in cuts]
    bands = report.model.bands or [] if own is None else report.model.bands_at(own)
    # The file's own scores may run the other way from the model's.
    rising = (report.score.shown(1.0) > report.score.shown(0.0)) == report.sweep.lower_is_positive
    found, before, overall = [], "", report.model.positive_rate
    for band in bands:
        cut, point = plain(report.score.shown(band.threshold)), report.at(band.threshold)
        if band is bands[-1] and band.threshold not in (own or ()):
            scores = f"{'Over' if rising else 'Under'} {before}" if before else "All"
        elif not before:
            scores = f"{cut} and {'under' if rising else 'over'}"
        else:
            scores = f"Over {before} to {cut}" if rising else f"{cut} to under {before}"
        names = dict.fromkeys(name for name, at in _named(report) if plain(at) == cut)
        ends = band.rate_interval
        lift = (ends[0] / overall, ends[1] / overall) if ends and overall else None
        intervals = report.uncertainty.intervals(point) | {"rate": ends, "band_lift": lift}
        found.append(
            Row(scores + (f" ({', '.join(names)})" if names else ""), band, point, intervals)
        )
        before = cut
    return found


def chosen(report: BinaryReport, keys: Iterable[str] | None = None) -> dict[str, Column]:
    known = columns(report)
    return {k: known[k] for k in (usual_columns(report) if keys is None else keys) if k in known}


def table(shown: Sequence[Row], picked: dict[str, Column], ranges: bool = False) -> Grid:
    def cell(row: Row, key: str, column: Column) -> str:
        value, ends = column.value(row), row.intervals.get(key)
        if not ranges or value is None or ends is None or ends[0] == ends[1]:
            return column.write(value)
        return f"{column.write(value)} ({formats.span(ends, column.write)})"

    return Grid(
        ["Score", *(column.name for column in picked.values())],
        [[row.scores, *(cell(row, *entry) for entry in picked.items())] for row in shown],
    )


def series(shown: Sequence[Row], picked: dict[str, Column]) -> list[Series]:
    """The table's columns unrounded, with each range in two more."""
    found = []
    for key, column in picked.items():
        found.append(Series(column.name, column.style, [column.value(row) for row in shown]))
        ranges = [row.intervals.get(key) for row in shown]
        for end, name in enumerate(("low", "high") if any(ranges) else ()):
            ends = [r[end] if r and math.isfinite(r[end]) else None for r in ranges]
            found.append(Series(f"{column.name}, 95% {name}", column.style, ends))
    return found


def answer(report: BinaryReport, shown: Sequence[Row]) -> str:
    top, words = shown[0].band, report.words
    if len(shown) < 2 or top.lift is None:
        return ""
    return (
        f"The first band has {percent(top.cases / report.sweep.total)} of {words.many('case')} and "
        f"{percent(top.cumulative_recall)} of {words.many('positive')}: "
        f"{formats.ratio(top.lift, 1)} times the overall rate."
    )


def note(report: BinaryReport, picked: dict[str, Column], ranges: bool = False) -> str:
    """How to read the table."""
    running = [
        c.name for k, c in picked.items() if k not in ("cases", "positives", "rate", "band_lift")
    ]
    parts = [f"Totals {report.scope}. Equal scores stay in one band."]
    if running:
        verb = "are" if len(running) > 1 else "is"
        parts.append(
            f"{formats.listed(running)} {verb} for flagging that band and the earlier ones."
        )
    if "cost" in picked and report.scenario.has_limits:
        parts.append("The limits are not applied here.")
    if report.actions and "cost" in picked:
        parts.append(
            f"Every flagged {report.words.one('case')} is priced as “{report.actions[0]}”."
        )
    return " ".join(parts + (["In brackets: 95% ranges."] if ranges else []))


def glossary(picked: dict[str, Column]) -> Grid:
    lines = [[column.name, ", ".join(column.also), column.meaning] for column in picked.values()]
    return Grid(["Measure", "Also called", "Meaning"], lines, text_columns=3)


def benefit(report: BinaryReport) -> str:
    """Where the decision curve lies above both ways of doing without the model."""
    curve, words = report.model.net_benefit or [], report.words
    wins = [b.threshold for b in curve if b.model > max(b.all, 0) + 1e-12]
    others = "flagging everything and flagging nothing"
    if not wins:
        where = f"At no threshold from 1% to 99% does the model beat both {others}."
    else:
        runs = np.split(wins, np.flatnonzero(np.diff(wins) > 0.015) + 1)
        run = max(runs, key=len).tolist()
        ends = formats.span((run[0], run[-1]), formats.share)
        place = f"the thresholds from {ends}" if len(run) > 1 else f"a threshold of {ends}"
        if len(runs) > 1:
            place += f", and at {formats.counted(len(wins) - len(run), 'other', 'others')}"
        where = f"On this file the model beats both {others} at {place}."
    if words.automates:
        where += " A threshold here is the chance of a wrong answer, and not the confidence."
    return (
        f"{where} Net benefit is {words.many('positive')} caught less false alarms, where a "
        "threshold of 10% counts nine false alarms as one catch. It does not use your costs."
    )
