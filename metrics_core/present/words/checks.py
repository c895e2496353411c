"""A check, or a decision's history, in words: one verdict, one fact and what to do."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metrics_core.analysis.drift.tests import is_short
from metrics_core.decision.check import Check
from metrics_core.decision.check.history import History, Kept, Superseded
from metrics_core.decision.check.judging import Judged
from metrics_core.decision.check.limitations import has_few, why_inconclusive
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.record import Record
from metrics_core.formats import (
    DASH,
    about,
    capital,
    count,
    counted,
    fractional,
    listed,
    percent,
    plain,
    span,
)
from metrics_core.grid import Grid
from metrics_core.notes import Message, Note, Remedy
from metrics_core.present.words.drift_tests import Wording, in_order
from metrics_core.present.words.tables import within_limits

# A verdict gives these figures, so a caution need not give them again.
_IN_THE_VERDICT = {
    "recall_fell": "It catches less than was promised",
    "cost_rose": "The result is worse than was promised",
}


@dataclass(frozen=True)
class Said:
    headline: str
    fact: str
    remedies: Sequence[str] = ()  # none if the rule holds


class PromisedFigure(NamedTuple):
    name: str
    promised: float
    values: list[float | None]
    write: Callable[[float], str]
    is_share: bool = False

    def written(self, value: float | None) -> str:
        return DASH if value is None else self.write(value)


def wording(promise: Promise) -> Wording:
    agreed = promise.record.agreed
    scope = f"per {counted(promise.cases, *agreed.words.forms('case'))}"
    if agreed.volume is not None and agreed.period:
        scope = f"per {agreed.period}"
    return Wording(agreed.words, promise.record.policy, scope, (promise.cost or 0) < 0)


def measures(promise: Promise, periods: Sequence[Judged]) -> list[PromisedFigure]:
    """Share caught, workload and cost: the one baseline of every sentence, table and chart."""
    said, actions = wording(promise), promise.record.policy.actions
    words, way = said.words, -1 if said.gains else 1
    per = f"per 1,000 {words.many('case')}"
    kinds: dict[str, tuple[str, int, Callable[[float], str]]] = {
        "recall": (f"Share of {words.many('positive')} caught", 1, percent),
        "workload": (
            f"{f'“{capital(actions[0])}”' if actions else 'Flagged'} {per}",
            1000,
            fractional,
        ),
        "cost": (f"{said.name('cost_rose')} {per}", 1000 * way, lambda v: said.money(v * way)),
    }
    each, found = [period.figures for period in periods], []
    for key, promised in promise.promised.items():
        name, times, write = kinds[key]
        values = [own[key] * times if key in own else None for own in each]
        if any(value is not None for value in values):
            found.append(PromisedFigure(name, promised * times, values, write, key == "recall"))
    return found


def _failed(run: Judged) -> Said:
    said, tests = wording(run.promise), run.tests
    unsure = ", or outcomes are missing" if is_short(in_order(tests)[0]) else ""
    fact = said.plainest(tests)
    fact = _at(run, fact.replace(" now ", " ", 1) if run.first else fact)
    return Said(f"The rule no longer holds up{unsure}.", fact, said.remedies(tests))


def _inconclusive(run: Judged) -> Said:
    fact = _at(run, why_inconclusive(run))
    if run.observed.uneven:
        remedy = "Check again when the outcomes are in. The workload and the scores look as before."
        return Said("The rule cannot be judged on these outcomes.", fact, [remedy])
    remedy = "Check that the whole file arrived. If it did, check again when there are more."
    return Said("The rule cannot be judged on so few cases.", fact, [remedy])


def _at(run: Judged, fact: str) -> str:
    """As a sentence that says when, unless it is of a whole file."""
    first, last = run.found_in or (run.first, run.last)
    is_day = len(first) == 10 and first.replace("-", "").isdigit()  # or a week's first
    if first != last:
        if is_day and run.span and not run.found_in:
            last = run.span[1].date().isoformat()
        return f"Taken together from {first} to {last}, {fact}."
    if not first:
        return capital(f"{fact}.")
    return f"In the period from {first}, {fact}." if is_day else f"In {first}, {fact}."


def _sound(run: Judged) -> str:
    promise = run.promise
    words, now, then = promise.record.agreed.words, run.figures, promise.promised
    key = "recall" if "recall" in now and "recall" in then else "workload"
    actions = promise.record.policy.actions
    does = f"sends to “{actions[0]}”" if actions else "flags"
    does, whom = ("catches", "positive") if key == "recall" else (does, "case")
    found, promised = percent(now[key]), percent(then[key])
    fact = _at(run, f"it {does} {found} of {words.many(whom)}, against {promised} promised")
    if "cost" in now and "cost" in then:
        said = wording(promise)
        found, promised = (said.money(1000 * own["cost"]) for own in (now, then))
        fact += (
            f" The {said.name('cost_rose').lower()} per 1,000 {words.many('case')} is {found}, "
            f"against {promised}."
        )
    if not (lost := run.observed.unscored.case):
        return fact
    return f"{fact} That leaves out {counted(lost, *words.forms('case'))} with no score."


def verdict(check: Check) -> Said:
    if check.same_file and check.holds:
        headline = "This is the record's own file, and its figures reproduce."
        return Said(headline, "To see whether the rule still holds, check a later file.")
    if check.same_file:
        remedy = (
            "Either the record was altered, or the file was read in another way: with other "
            "columns or other outcomes. Compare with the record kept in the project."
        )
        headline = "This is the record's own file, but its figures do not reproduce."
        return Said(headline, "The figures that differ are listed below.", [remedy])
    file, history = check.judged, check.history
    if check.verdict == "inconclusive":
        return _inconclusive(file)
    failed = [period for period in history.periods if period.fails] if history else []
    has_failed_throughout = history and history.periods and history.periods[0].fails
    if file.fails and (file.observed.uneven or has_failed_throughout):
        return _failed(file)
    # The latest period is the rule as it is now, which the whole file would blur.
    is_latest = (
        history and failed and len(history.periods) > 1 and failed[-1] is history.periods[-1]
    )
    if is_latest and (not file.fails or not is_short(in_order(failed[-1].tests)[0])):
        return _failed(failed[-1])
    # So would it blur a change that began part of the way through.
    if file.fails and not (history and history.drift):
        return _failed(file)
    if run := history and (history.drift or (failed and failed[-1])):
        return _failed(run)
    headline = "The rule holds up."
    if not check.has_outcomes:
        headline = "Nothing is amiss so far, but this file has no outcomes."
    elif check.warnings or any(test.worse for test in check.tests):
        headline = "Nothing shows that the rule has stopped working."
    return Said(headline, _sound(file))


def course(history: History) -> Said:
    """Of the kept checks."""
    latest = history.latest
    if history.failure:
        return _failed(history.failure)
    if history.verdict == "inconclusive":
        return _inconclusive(latest)
    failed = [period.first for period in history.periods if period.fails]
    earlier = f" It did not hold in {listed(failed)}." if failed else ""
    headline = "Nothing shows that the rule has stopped working."
    if any(lost.period.first == latest.first and _disagrees(lost) for lost in history.left_out):
        headline = f"The kept checks of {latest.first} disagree: one that is left out failed."
    elif not history.settled:
        headline = "Nothing is amiss so far, but no outcomes have been checked."
    return Said(headline, f"{_sound(latest)}{earlier}")


def _disagrees(lost: Superseded) -> bool:
    """A check that only awaited its outcomes is rightly replaced when they come."""
    run = lost.period
    return run.fails and not is_short(in_order(run.tests)[0])


def kept_cautions(history: History, kept: Sequence[Kept]) -> list[str]:
    """What the kept checks leave out, or cannot be trusted for."""
    groups: dict[tuple[str, str, bool], list[Superseded]] = {}
    for lost in history.left_out:
        groups.setdefault((lost.entry.sha256, lost.by.sha256, lost.period.fails), []).append(lost)
    lines = []
    for (*_, fails), group in groups.items():
        months, last = listed([lost.period.first for lost in group]), group[-1]
        lines.append(
            f"“{last.entry.name}” is left out for {months}: its dates overlap those of "
            f"“{last.by.name}”, which counts instead."
            + (f" It did not pass. {_failed(last.period).fact}" if fails else "")
            + " If they hold different cases, check them as one file."
        )
    return [*lines, *(f"“{entry.name}”: {text}" for entry in kept for text in entry.warnings)]


def saving(history: History) -> str:
    """Always with what it is measured against, which may not have been anyone's real policy."""
    if (saved := history.saving) is None:
        return ""
    promise, record = history.promise, history.promise.record
    words, before = record.agreed.words, "flagging nothing"
    cuts, kind = promise.cuts_before or (), record.today and record.today.rule
    if record.earlier_rule and record.baseline:
        before = record.baseline.name
    elif shown := [plain(record.policy.score.shown(cut)) for cut in cuts if math.isfinite(cut)]:
        is_class = kind == "as_predicted"
        before = "the model's own predictions" if is_class else f"a threshold of {listed(shown)}"
    elif kind == "all":
        before = "flagging everything"
    cases = counted(sum(period.totals.mass for period in history.settled), *words.forms("case"))
    reweighted = [period.promise.prevalence is not None for period in history.settled]
    if any(reweighted):
        partly = "" if all(reweighted) else "partly "
        cases += f" whose outcomes are in, {partly}at a rate of {percent(record.agreed.prevalence)}"
    else:
        cases += " whose outcomes are in"
    change = "saved" if saved >= 0 else "lost"
    amount = about(abs(saved), words.unit)
    text = f"So far it has {change} about {amount} against {before}, on the {cases}."
    if kind == "column" and not record.earlier_rule:
        text += " Its own promise was against the decisions made then, which later cases lack."
    if len(history.settled) > 1 and any(p.first in history.undated for p in history.settled):
        text += " Files without dates are taken to share no case with any other."
    return text


def cautions(check: Check) -> list[Message]:
    """What limits the verdict."""
    said, lines = wording(check.promise), list[str]()
    if not check.same_file and check.holds:
        doubts = [test for test in check.tests if test.worse]
        gravest = max(doubts, key=lambda test: test.z, default=None)
        for test in doubts:
            if test is gravest or test.code in check.record.agreed.limits:
                fact = _IN_THE_VERDICT.get(test.code) or capital(said.fact(test))
                lines.append(f"{fact}. Chance, in this file or the record's, could explain it.")
    if check.not_checked and not check.judged.is_too_small:
        names = listed([name[0].lower() + name[1:] for name in map(said.name, check.not_checked)])
        lines.append(f"{_why_not_checked(check)}: {names}.")
    if check.review_due:
        lines.append(f"The decision was due for review on {check.record.review_date}.")
    said_already = verdict(check).fact
    return [*lines, *(note for note in check.warnings if note.text != said_already)]


def _why_not_checked(check: Check) -> str:
    if not check.has_outcomes:
        return "Not checked until they arrive"
    if check.observed.uneven:
        return "Not checked until the outcomes are in"
    if check.not_checked == ["saving_fell"] and check.promise.saving is None:
        return "The baseline cannot be applied to later cases. Not checked"
    if not has_few(check.judged) and "ranking" not in check.promise.then:
        return "This record was made before records kept the model's ROC AUC. Not checked"
    return "This file has too few of one class. Not checked"


def opening(record: Record) -> str:
    rule = record.policy.sentence(record.agreed.words)
    return f"Decision {record.number} of {record.date} was to {rule}."


def notes(check: Check) -> list[Message]:
    """For the analyst."""
    if check.same_file:
        return ["The file's SHA-256 is the recorded one."]
    report, said = check.report, wording(check.promise)
    lines: list[Message] = []
    words, best = said.words, check.best
    per = f"per 1,000 {words.many('case')}"
    if ends := check.cost_interval:
        reach = span(sorted(ends, reverse=said.gains), said.money)
        lines.append(f"The {said.name('cost_rose').lower()} {per} has a 95% range of {reach}.")
        if check.record.expected:
            lines.append("What was promised is the record's figure for new cases.")
    # Hindsight on outcomes that are not all in would only mislead.
    if best and not check.observed.uneven and not any(map(is_short, check.tests)):
        gap = check.per_1000((check.point.cost or 0) - (best.cost or 0))
        lines.append(
            "It is still the cheapest rule."
            if check.point.is_same(best)
            else f"With hindsight, the cheapest cut-off{within_limits(report)} is to "
            f"{best.policy.sentence(words)}. That would have been about "
            f"{about(abs(gap), words.unit)} {'better' if gap >= 0 else 'worse'} {per}."
        )
    if report.problem.fixed_prevalence:
        text = (
            f"As in the record, the file was reweighted to {percent(report.model.positive_rate)} "
            f"{words.many('positive')}. Its own share is {percent(check.totals.rate.mean)}."
        )
        lines.append(Note(text, Remedy("Use that", "own_rate")))
    return lines


def whole(check: Check) -> list[PromisedFigure]:
    return measures(check.promise, [check.judged])


def table(check: Check) -> Grid:
    if check.differences:
        rows = [[d.figure, str(d.recorded), str(d.found)] for d in check.differences]
        return Grid(["Figure", "In the record", "From the file"], rows)
    rows = [[m.name, m.write(m.promised), m.written(m.values[0])] for m in whole(check)]
    return Grid(["Figure", "Promised", "This file"], rows)


def tests_table(check: Check) -> Grid:
    said, rows = wording(check.promise), []
    for test in sorted(check.tests, key=lambda test: (not test.fails, not test.worse)):
        result = "Fails" if test.fails else "Worse, within chance" if test.worse else "Holds"
        rows.append([said.label(test), result, capital(said.fact(test))])
    return Grid(["Sign", "Result", "What was found"], rows, text_columns=3)


def periods_table(history: History) -> Grid:
    said, columns = wording(history.promise), measures(history.promise, history.periods)
    rows = [["Promised", "", DASH, *(m.write(m.promised) for m in columns)]]
    for n, period in enumerate(history.periods):
        failing = ", ".join(said.label(test).lower() for test in in_order(period.tests)[:2])
        if failing:
            result = f"Fails: {failing}"
        elif period.verdict == "inconclusive":
            result = "Cannot be judged"
        else:
            result = "Holds" if period.totals.has_outcomes else "No outcomes yet"
        values = (m.written(m.values[n]) for m in columns)
        rows.append(
            [
                period.first,
                result,
                count(period.observed.whole.cases + period.observed.unscored.case),
                *values,
            ]
        )
    head = ["Period", "Result", capital(said.words.many("case")), *(m.name for m in columns)]
    return Grid(head, rows, text_columns=2)
