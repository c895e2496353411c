"""A decision record against its own file, to reproduce it, or a later one, to see if it holds."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import pandas as pd

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.drift.summary import RuleSummary
from metrics_core.analysis.drift.tests import DriftTest, is_short
from metrics_core.analysis.uncertainty.costs import priced
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.decision.check.history import History, Kept, history_of
from metrics_core.decision.check.judging import Judged, Observed, Verdict, tests_of
from metrics_core.decision.check.limitations import limitations
from metrics_core.decision.check.periods import Failure, Period, periods_of, summed, volume_shown
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.check.rechoosing import threshold_moved
from metrics_core.decision.check.unscored import Unscored, is_unscored
from metrics_core.decision.check.waiting import PartlyKnown
from metrics_core.decision.evidence import recorded_file
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.binary.missing_outcomes import clear_misses
from metrics_core.evaluation.report import FORMAT, strict
from metrics_core.glossary import Glossary, written_in
from metrics_core.lazy import lazy
from metrics_core.notes import Note, distinct, for_readers, worded
from metrics_core.predictions import Predictions

_OF_A_POINT = ("flagged", "tp", "fp", "fn", "tn", "cost")
# `expected` is carried as recorded: it depends on the folds, and so on the method and on NumPy.
_FIGURES = {
    "file": ("rows", "cases", "positives"),
    "outcomes": _OF_A_POINT,
    "today": _OF_A_POINT,
    "cheapest": _OF_A_POINT,
}
_WITHOUT_OUTCOMES = ("rule", "threshold", "flagged")
_OF_OUTCOMES = (
    "ranking_fell",
    "recall_fell",
    "rate_changed",
    "cost_rose",
    "saving_fell",
    "threshold_moved",
)


@dataclass(frozen=True)
class Difference:
    figure: str  # its place in the record: outcomes.cost
    recorded: float | None
    found: float | None


@dataclass(frozen=True)
class Check:
    promise: Promise
    report: BinaryReport  # of the file, at the agreed costs, for as many cases as the record's
    point: Point  # the agreed rule on this file
    differences: tuple[Difference, ...] | None  # None for another file
    everyone: "Check | None" = None  # of all the rows' scores, where some have no outcome yet
    volume_is_given: bool = False  # or else each period is held to what its own dates show

    @property
    def record(self) -> Record:
        return self.promise.record

    @property
    def same_file(self) -> bool:
        return self.differences is not None

    @property
    def has_outcomes(self) -> bool:
        return self.report.predictions.has_outcomes

    @lazy
    def say(self) -> Glossary:
        return self.report.say.keeping(written_in(self.record))

    @lazy
    def totals(self) -> RuleSummary:
        return self.promise.summarise(self.report.predictions)

    @property
    def _unscored(self) -> pd.DataFrame | None:
        rows = self.report.predictions
        return rows.unscored if isinstance(rows, PartlyKnown) else None

    @lazy
    def observed(self) -> Observed:
        if self._unscored is None:
            lost = Unscored.of(self.report.predictions)
        else:
            lost = summed(self._unscored)
        return Observed(self.totals, self.everyone.totals if self.everyone else None, lost)

    @lazy
    def tests(self) -> tuple[DriftTest, ...]:
        """A new threshold is not sought on outcomes or scores that cannot be trusted."""
        if self.same_file:
            return ()
        found = tests_of(self.promise, self.observed)
        failing = (test for test in found if test.fails)
        bad_feed = ("scores_reversed", "column_shifted")
        futile = any(is_short(s) or is_unscored(s) or s.code in bad_feed for s in failing)
        if self.has_outcomes and not futile and not self.observed.uneven:
            found += threshold_moved(self.promise, self.report, self.point)
        return tuple(found)

    @property
    def judged(self) -> Judged:
        """The file as a whole."""
        return Judged("", "", self.observed, self.promise, self.tests)

    @property
    def warnings(self) -> tuple[Note, ...]:
        """What limits the verdict."""
        if self.same_file:
            return distinct(self.report.predictions.warnings)
        return distinct(limitations(self.judged), self.report.predictions.warnings)

    @property
    def not_checked(self) -> list[str]:
        """The tests that this decision has, and that the file or the record is too poor for."""
        policy, has_costs = self.record.policy, self.promise.cost is not None
        is_usable = self.has_outcomes and not self.observed.uneven
        applies = {
            "ranking_fell": policy.needs == "score",
            "cost_rose": has_costs,
            "saving_fell": bool(self.record.expected and (self.record.expected.saving or 0) > 0),
            "threshold_moved": has_costs and bool(policy.cuts) and not is_usable,
        }
        due = [code for code in _OF_OUTCOMES if applies.get(code, True)]
        done = {"rate_changed" if s.code == "no_positives" else s.code for s in self.tests}
        limits = [limit.key for limit in self.promise.limits]
        return [] if self.same_file else [code for code in (*due, *limits) if code not in done]

    def _dated(self, unit: str | None) -> list[Period] | None:
        readings = [part.report.predictions for part in (self.everyone, self) if part]
        parts = periods_of(self.promise, readings, self._unscored, unit)
        return parts and [
            replace(
                part,
                observed=replace(part.observed, of_untypical_file=self.observed.uneven),
                volume=None if self.volume_is_given else part.volume,
            )
            for part in parts
        ]

    @lazy
    def history(self) -> History | None:
        """Of a later file with a date column."""
        if self.same_file or not (parts := self._dated(None)):
            return None
        promise = self.promise
        held_to = [replace(promise, volume=p.volume) if p.volume else promise for p in parts]
        return History(promise, list(zip(parts, held_to, strict=True)))

    @lazy
    def verdict(self) -> Verdict:
        if self.same_file:
            return "fails" if self.differences else "holds"
        return "fails" if self.history and self.history.ever_failed else self.judged.verdict

    @property
    def holds(self) -> bool:
        return self.verdict == "holds"

    @property
    def fails(self) -> bool:
        return self.verdict == "fails"

    def to_keep(self) -> Kept:
        if self.same_file:
            raise InputError("This is the record's own file. Only later files can be kept.")
        rows, promise = self.report.predictions, self.promise
        parts = self._dated("month") or [Period(rows.name, self.observed)]
        warnings = tuple(worded(note, for_readers) for note in rows.warnings)
        terms = promise.volume, promise.own_rate, warnings, self.verdict
        kept = Kept(rows.title, rows.sha256, parts, *terms)
        if not self.fails or history_of(self.record, [kept]).ever_failed:
            return kept
        return replace(kept, parts=self._with_failure(parts))

    def _with_failure(self, months: list[Period]) -> list[Period]:
        """Stores a failure that the monthly totals do not show, so that the history fails too."""
        run = replace(self.judged, first=months[0].label, last=months[-1].label)
        scored = [month for month in months if month.observed.totals.mass]
        if not run.fails and (history := self.history):
            run = history.drift or [period for period in history.periods if period.fails][-1]
            end = next(part.span for part, _ in history.parts if part.label == run.last)
            scored = [m for m in scored if m.span and end and m.span[0] <= end[1]] or scored
        failure = Failure(run.first, run.last, [test for test in run.tests if test.fails])
        return [replace(m, failure=failure) if m is scored[-1] else m for m in months]

    @property
    def review_due(self) -> bool:
        return self.record.review_date <= date.today()

    def per_1000(self, total: float | None) -> float:
        return 1000 * (total or 0) / self.report.sweep.total

    @property
    def cost(self) -> float | None:
        """Per 1,000 cases."""
        is_known = self.has_outcomes and self.point.cost is not None
        return self.per_1000(self.point.cost) if is_known else None

    @property
    def cost_interval(self) -> Interval | None:
        report, rows = self.report, self.report.predictions
        if self.cost is None or report.prices is None:
            return None
        total = priced(rows, report.prices, report.sweep.scales, self.point.policy.choices(rows))
        variance = total.variance(report.problem.fixed_prevalence, ddof=0)
        return variance.times(self.per_1000(1) ** 2).interval(self.cost)

    @property
    def best(self) -> Point | None:
        """This file's cheapest cuts."""
        return self.report.best if self.has_outcomes else None

    @property
    def threshold_moved_by(self) -> float | None:
        """From the agreed threshold to this file's cheapest."""
        best, agreed = self.best, self.record.policy.threshold
        if best is None or best.threshold is None or agreed is None:
            return None
        return float(f"{best.threshold - agreed:.12g}")

    def to_dict(self) -> dict[str, Any]:
        about = ("name", "sha256", "rows", "skipped", "cases", "positives", "notes", "warnings")
        data = {key: getattr(self.report.predictions, key) for key in about}
        agreed, promised = strict(self.point), self.promise.cost
        if not self.has_outcomes:
            actions = agreed["actions"] and [a | {"positives": None} for a in agreed["actions"]]
            agreed = {k: v if k in _WITHOUT_OUTCOMES else None for k, v in agreed.items()}
            agreed["actions"], data["positives"] = actions, None
        best = strict(self.best)
        if self.report.problem.unknown:
            clear_misses([agreed, best])
        return strict(
            {
                "format": FORMAT,
                "verdict": self.verdict,
                "holds": self.holds,
                "warnings": self.say(self.warnings),
                "same_file": self.same_file,
                "reproduces": not self.differences if self.same_file else None,
                "differences": self.differences,
                "review_due": self.review_due,
                "has_outcomes": self.has_outcomes,
                "data": data,
                "cases": self.report.sweep.total,
                "agreed": agreed,
                "best": best,
                "threshold_moved_by": self.threshold_moved_by,
                "cost_per_1000": {
                    "expected": None if promised is None else 1000 * promised,
                    "actual": self.cost,
                    "actual_interval": self.cost_interval,
                    "best": self.best and self.per_1000(self.best.cost),
                },
                "signs": _plain(self.tests),
                "not_checked": self.say(self.not_checked),
                **_over_time(self.history),
            }
        )


def _plain(tests: Any) -> list[dict[str, Any]]:
    return [{**vars(test), "fails": test.fails} for test in tests]


def _over_time(history: History | None) -> dict[str, Any]:
    if history is None:
        return {"periods": None, "drift": None}
    drift = history.drift
    return {
        "periods": [
            {
                "period": p.first,
                "cases": p.totals.cases,
                "verdict": p.verdict,
                "holds": p.holds,
                "signs": _plain(p.tests),
            }
            for p in history.periods
        ],
        "drift": drift and {"from": drift.first, "to": drift.last, "signs": _plain(drift.tests)},
    }


def check(
    record: Record, predictions: Predictions, *, volume: float | None = None, own_rate: bool = False
) -> Check:
    """`volume` is today's number of cases for each capacity, if not the record's. With `own_rate`
    a later file keeps its own share of positives, where the record reweighted to a prevalence.
    """
    if predictions.task != "binary":
        raise InputError("A decision is about two classes, and this file was not read as such.")
    if predictions.automates != record.policy.score.refers:
        raise InputError("This file was read for another kind of decision than the record's.")
    record.policy.check_fits(predictions)
    if predictions.earlier:  # the record has its own baseline
        predictions = replace(predictions, earlier=None)
    same = predictions.has_outcomes and "" != predictions.sha256 == record.file.sha256
    promise, scenario = Promise(record, volume, own_rate), record.agreed
    everyone = predictions.everyone if isinstance(predictions, PartlyKnown) else None
    if not same:
        if volume is None:
            promise = replace(promise, volume=volume_shown(promise, everyone or predictions))
        prevalence = promise.prevalence if 0 < predictions.positives < predictions.cases else None
        scenario = replace(scenario, volume=promise.cases, prevalence=prevalence)
    report = BinaryReport(predictions, scenario)
    point = report.follow(record.policy)
    if same:
        return Check(promise, report, point, _differences(record, report, point))
    # A file that is to be reweighted may be a sample, whose own workload says nothing.
    of_everyone = None
    if everyone and promise.prevalence is None:
        of_everyone = check(record, everyone, volume=promise.volume, own_rate=own_rate)
    return Check(promise, report, point, None, of_everyone, volume is not None)


def _same(then: Any, now: Any) -> bool:
    if isinstance(then, int | float) and now is not None:
        return math.isclose(then, now, rel_tol=1e-9, abs_tol=1e-9)
    return bool(then == now)


def _under_earlier(record: Record, report: BinaryReport) -> Point | None:
    """None if that rule read another model's column, whose figures are then carried as recorded."""
    policy = record.earlier_rule
    return report.follow(policy) if policy else None


def _differences(record: Record, report: BinaryReport, point: Point) -> tuple[Difference, ...]:
    file, pairs = recorded_file(report, point), list[Any]()
    again = {"file": file, "outcomes": point, "today": report.current, "cheapest": report.best}
    if record.baseline and record.baseline.source == "decision":
        again["today"] = _under_earlier(record, report) or record.today
    for part, keys in _FIGURES.items():
        sides = getattr(record, part), again[part]
        pairs += [(f"{part}.{key}", *(getattr(side, key, None) for side in sides)) for key in keys]
    if report.best and record.cheapest:
        pairs.append(("cheapest.threshold", record.cheapest.threshold, report.best.threshold))
    recorded, found = (
        RuleSummary.from_dict(own.totals.to_dict() if own.totals else {}).sums
        for own in (record.file, file)
    )
    for name, sums in recorded.items():
        both = zip(sums.ravel().tolist(), found.get(name, sums).ravel().tolist(), strict=False)
        pairs += [(f"file.totals.{name}", *pair) for pair in both if not _same(*pair)][:1]
    return tuple(Difference(*pair) for pair in pairs if not _same(*pair[1:]))
