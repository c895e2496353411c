"""A rule as SQL and as pandas, written on the file's own columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.per_case import GainRule
from metrics_core.analysis.point import Point
from metrics_core.analysis.thresholds import shortest
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.record import Record
from metrics_core.formats import plain
from metrics_core.ingest.cells.labels import number_of
from metrics_core.ingest.cells.numbers import complement, hundredth
from metrics_core.predictions import Floats, Origin, Predictions
from metrics_core.present.exports.dialects import Pandas, Sql

Dialect = Sql | Pandas


@dataclass(frozen=True)
class Snippets:
    sql: str  # a condition, for WHERE or CASE WHEN
    python: str  # given a DataFrame `df`, sets the boolean Series `flagged`
    assumes: tuple[str, ...]


@dataclass(frozen=True)
class _Source(Origin):
    no_score: tuple[float, ...] = ()  # values that stand for a missing score


def _source(origin: Origin, options: Mapping[str, Any]) -> _Source:
    codes = (number_of(str(code).strip()) for code in np.ravel(options.get("no_score", ())))
    return _Source(**vars(origin), no_score=tuple(code for code in codes if code is not None))


def snippets(report: BinaryReport, point: Point) -> Snippets:
    predictions = report.predictions
    model = predictions.model
    origin = _source(model.origin or Origin(model.name), predictions.options)
    if point.rule == "per_case" and report.per_case:
        rule = report.per_case.rule
        sql, python = (d.finish(_by_gain(d, rule, predictions, origin)) for d in (Sql(), Pandas()))
        amounts = f"“{predictions.columns['amount']}” must be a plain number too."
        return Snippets(sql, python, (*_assumptions(origin), amounts))
    return _written(point.rule, point.threshold, predictions.lower_is_positive, origin)


def recorded_snippets(record: Record) -> Snippets:
    rule = record.rule
    origin = _source(record.origin or Origin("score"), record.file["options"])
    return _written(rule["rule"], rule["threshold"], rule["lower_is_positive"], origin)


def _is_class(origin: Origin) -> bool:
    return bool(origin.positive_spellings) and origin.predicted_column is None


def _written(rule: str, threshold: float | None, lower: bool, origin: _Source) -> Snippets:
    def conditions(d: Dialect) -> list[str]:
        if rule == "none":
            return []
        if _is_class(origin):
            said = d.among(origin.column, origin.positive_spellings)
            return [d.present(origin.column) if rule == "all" else said]
        value = d.value(origin)
        if rule == "all" or threshold is None:
            return _usable(d, value, origin)

        def passes(flip: bool) -> str:
            return _passes(d, value, threshold, lower, origin.divisor, flip)

        if origin.predicted_column is None:
            return [passes(origin.complement), *_usable(d, value, origin)]
        said = d.among(origin.predicted_column, origin.positive_spellings)
        return [d.choose(said, passes(False), passes(True)), *_usable(d, value, origin)]

    sql, python = (d.finish(conditions(d)) for d in (Sql(), Pandas()))
    return Snippets(sql, python, () if rule == "none" else _assumptions(origin))


def _usable(d: Dialect, value: str, origin: _Source) -> list[str]:
    """Some databases rank NaN above every number, and would flag it."""
    partner = [d.present(origin.predicted_column)] if origin.predicted_column else []
    scored = [d.negated(d.equal(value, d.number(code))) for code in origin.no_score]
    return [d.finite(value), *scored, *partner]


def _converted(value: str, divisor: float, flip: bool) -> str:
    value = value if divisor == 1 else f"{value} / {float(divisor)}"
    return f"1 - {value}" if flip else value


def _passes(
    d: Dialect, value: str, threshold: float, lower: bool, divisor: float, flip: bool
) -> str:
    """The comparison, mended at the one value where binary arithmetic would get it wrong.

    The file's reader takes 1 - 0.81 to be 0.19. A database makes it a hair less.
    """
    test = f"{_converted(value, divisor, flip)} {'<=' if lower else '>='} {d.number(threshold)}"
    edge = 1 - threshold if flip else threshold
    edge = round(edge, 15) if divisor == 1 else round(edge * divisor, 12)
    ours: Floats = np.array([edge]) if divisor == 1 else hundredth(np.array([edge]))
    scores = (complement(ours)[0], 1 - edge / divisor) if flip else (ours[0], edge / divisor)
    counted, computed = (s <= threshold if lower else s >= threshold for s in scores)
    if counted == computed or (divisor == 1 and not flip):
        return test
    same = d.equal(value, d.number(edge))
    return d.either([test, same]) if counted else d.both([test, d.negated(same)])


def _by_gain(d: Dialect, rule: GainRule, predictions: Predictions, origin: _Source) -> list[str]:
    if rule.min_gain is None:
        return []
    value = d.value(origin)
    p = _converted(value, origin.divisor, origin.complement)
    if origin.predicted_column:
        said = d.among(origin.predicted_column, origin.positive_spellings)
        p = d.choose(said, p, _converted(value, origin.divisor, True))
    p = p if p == value else d.named("p", p)
    if rule.complement:
        p = d.named("p", f"1 - {p}")
    if rule.odds != 1:
        odds = d.number(rule.odds)
        p = d.named("p", f"{p} * {odds} / ({p} * {odds} + 1 - {p})")
    amount = d.column(predictions.columns["amount"])
    known = [d.finite(amount)]
    if (stand_in := _stand_in(predictions)) is not None:
        amount, known = d.named("amount", d.choose(known[0], amount, d.number(stand_in))), []

    def linear(each: float, rate: float) -> str:
        share = amount if rate == 1 else f"{d.number(rate)} * {amount}"
        return f"({d.number(each)} + {share})" if rate else d.number(each)

    benefit, harm = linear(rule.benefit, rule.benefit_rate), linear(rule.harm, rule.harm_rate)
    least = _clear_of(rule.gain(predictions.model.values, predictions.amount), rule.min_gain)
    test = f"{p} * {benefit} - (1 - {p}) * {harm} >= {d.number(least)}"
    return [test, *_usable(d, value, origin), *known]


def _stand_in(predictions: Predictions) -> float | None:
    """What a missing amount was counted as. Filling gaps with the median leaves it the median."""
    choice, amounts = predictions.options.get("missing_amount"), predictions.amount
    if choice == "median" and amounts is not None:
        return float(np.median(amounts))
    return 0.0 if choice == "zero" else None


def _clear_of(gains: Any, least: float) -> float:
    """The least gain, moved off any case's own, since another program may round that otherwise."""
    last = gains.min(where=gains >= least, initial=np.inf)
    following = gains.max(where=gains < least, initial=-np.inf)
    hair = min(1e-9 * max(1.0, abs(least)), (last - following) / 4)
    if last - least < hair:
        return 0.0 - shortest(hair - last, 2 * hair - last)
    return shortest(following + hair, following + 2 * hair) if least - following < hair else least


def _assumptions(origin: _Source) -> tuple[str, ...]:
    name = f"“{origin.column}”"
    if _is_class(origin):
        return (f"Any other label in {name}, or none, is not flagged.",)
    if isinstance(origin.element, int):
        form = f"The SQL takes {name} to be a JSON array, such as [0.2, 0.8]."
    elif origin.element is not None:
        form = f"The SQL takes {name} to be a JSON object with one number for each label."
    elif origin.divisor != 1:
        form = (
            f"{name} must be a number from 0 to 100. If it is text such as “57,3 %”, convert that "
            "to 57.3 first."
        )
    else:
        form = f"{name} must be a number. If it is text such as “0,25”, convert it first."
    absent = " or ".join(["missing", "infinite", *map(plain, origin.no_score)])
    return form, (
        f"A case whose score is {absent} is not flagged. One that was left out of the counts for "
        "another reason is judged by its score."
    )
