"""What the totals must keep of each column, so that a `Reading` can be applied to them."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Literal

import numpy as np
import pyarrow as pa

from metrics_core.ingest import Table
from metrics_core.ingest.cells.text import as_text, is_number_type, quoted
from metrics_core.ingest.selecting import conditions
from metrics_core.options import Options
from metrics_core.policy import Score
from metrics_core.reading import Origin, Output, Reading

Treatment = Literal["value", "day", "text day", "group", "amount", "mean", "count", "weight"]


class Irreducible(Exception):
    """The rows cannot be totalled. The message says why, to follow "because"."""


@dataclass(frozen=True)
class Kept:
    """A column other than a score."""

    name: str
    heading: str  # as the warehouse spells it
    treatment: Treatment


@dataclass(frozen=True)
class Stepped:
    """A score, which is rounded to a step, away from the side that is flagged."""

    name: str  # in the totals
    heading: str
    element: int | None
    rounds_up: bool
    no_score: tuple[float, ...]
    cuts: tuple[float, ...]  # further steps, on the column's own scale
    size: int  # the scores are less than about 10 to this power from zero
    spread: int  # and from each other
    is_share: bool


@dataclass(frozen=True)
class Plan:
    scores: tuple[Stepped, ...]
    others: tuple[Kept, ...]
    count: str  # the name of the totals' column of cases

    @property
    def headings(self) -> list[str]:
        return [score.heading for score in self.scores] + [kept.heading for kept in self.others]

    def named(self, *treatments: Treatment) -> list[str]:
        return [kept.name for kept in self.others if kept.treatment in treatments]

    def covers(self, other: "Plan") -> bool:
        parts, wanted = {*self.scores, *self.others}, {*other.scores, *other.others}
        return self.count == other.count and parts >= wanted


def refuse_matching(options: Options) -> None:
    """These choices pair single rows with each other, which totals cannot do."""
    if options.labels is not None or options.rival is not None:
        raise Irreducible("a second file is matched to single rows")
    if options.models_in:
        raise Irreducible("stacked models are paired row by row")
    if options.repeats == "same-case":
        raise Irreducible("repeated cases are found row by row")


def plan_for(
    reading: Reading, sample: Table, thresholds: Collection[float], has_lists: bool
) -> Plan:
    """`thresholds` are the main model's, and must be steps however many digits they have."""
    options = reading.options
    if options.task == "regression":
        raise Irreducible("a forecast's errors need single rows")
    outputs = filter(None, (*reading.outputs, reading.answer))
    if any(output.kind == "probabilities" and output.columns for output in outputs):
        raise Irreducible("the probabilities of several classes need single rows")
    others = tuple(
        Kept(name, _heading(sample, name), treatment)
        for name, treatment in _treatments(reading, sample).items()
    )
    taken, scores = {kept.name for kept in others}, []
    for position, output in enumerate(reading.outputs):
        if output.kind != "score":
            continue
        origin = output.origin or Origin(output.name)
        is_lower = bool(options.lower_is_positive) or origin.is_confidence
        score = Score(origin, is_lower != (output.name in (options.reverse or ())))
        cuts = [*thresholds, reading.cut] if position == 0 else []
        stepped = _stepped(output, score, options, sample, has_lists)
        name = f"{output.name} (step)" if output.name in taken else output.name
        scores.append(replace(stepped, name=name, cuts=_cuts(score, cuts)))
    count = options.count or "cases"
    while not options.count and count in sample.columns:
        count += "_"
    return Plan(tuple(scores), others, count)


def _treatments(reading: Reading, sample: Table) -> dict[str, Treatment]:
    """Where a column has several roles, the last one here decides."""
    options, found = reading.options, dict[str, Treatment]()

    if options.group:
        found[options.group] = "group"
    for name in options.keep or ():
        found[name] = "mean" if _holds_numbers(sample, name) else _as_day(sample, name)
    for name in options.segment or ():
        is_measure = _holds_numbers(sample, name) and sample.profile(name).is_fractional
        found[name] = "mean" if is_measure else _as_day(sample, name)
    if options.date:
        found[options.date] = _as_day(sample, options.date)
    sizes: dict[Treatment, str | None] = {
        "amount": options.amount,
        "count": options.count,
        "weight": options.weight,
    }
    for treatment, column in sizes.items():
        if column and not _holds_numbers(sample, column):
            raise Irreducible(f"{quoted(column)} is not stored as a number")
        if column:
            found[column] = treatment
    treated = ("score", "reverse", "id", "group", "keep", "segment", "date", *sizes)
    labels = Options.of(options.to_dict() | dict.fromkeys(treated)).columns
    outputs = filter(None, (*reading.outputs, reading.answer))
    labels += [output.name for output in outputs if output.kind == "class"]
    labels += conditions(options.where or (), sample.columns)
    return found | dict.fromkeys(labels, "value")


def _holds_numbers(sample: Table, name: str) -> bool:
    kind = sample.profile(name).cells.type
    return is_number_type(kind) or pa.types.is_decimal(kind)


def _as_day(sample: Table, name: str) -> Treatment:
    cells = sample.profile(name).cells.drop_null()
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return "day"
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return "value"
    written = [cell for cell in as_text(cells).to_pylist() if cell]
    is_iso = all(re.match(r"\d{4}-\d\d-\d\d($|[ T]\d)", cell) for cell in written)
    return "text day" if written and is_iso else "value"


def _heading(sample: Table, name: str) -> str:
    return sample.spellings.get(name, name)


def _stepped(
    output: Output, score: Score, options: Options, sample: Table, has_lists: bool
) -> Stepped:
    origin = score.source
    if origin.minus or origin.predicted_column or origin.largest_of:
        raise Irreducible(f"the score {quoted(output.name)} is worked out from several columns")
    seen = sample.profile(origin.column)
    if origin.element is None and _holds_numbers(sample, origin.column):
        values, element = seen.finite, None
    elif has_lists and isinstance(origin.element, int) and origin.cell != "json" and seen.vector:
        values, element = seen.vector[origin.element], origin.element
    else:
        raise Irreducible(f"{quoted(origin.column)} is not stored as a number")
    codes = Score.codes_in(options.to_dict())
    values = values[np.isfinite(values) & ~np.isin(values, codes)]
    is_share = bool(((values >= 0) & (values <= origin.divisor)).all())
    size = spread = _power(origin.divisor)
    if not is_share:
        size, spread = _power(np.abs(values).max()), _power(np.ptp(values))
    heading = _heading(sample, origin.column)
    return Stepped(
        output.name, heading, element, score.flags_low, codes, (), size, spread, is_share
    )


def _power(value: float) -> int:
    return min(max(math.ceil(math.log10(value)), -9), 15) if value > 0 else 0


def _cuts(score: Score, thresholds: Collection[float | None]) -> tuple[float, ...]:
    """With each cut's shorter forms, since a rule is written as the shortest decimal that fits."""
    finite = (cut for cut in thresholds if cut is not None and math.isfinite(cut))
    forms = {form for cut in finite for form in _shorter(score.shown(cut), score.flags_low)}
    return tuple(sorted(forms, reverse=not score.flags_low))


def _shorter(cut: float, rounds_up: bool) -> Iterator[float]:
    exact = Decimal(repr(float(cut))).normalize()
    for exponent in range(int(exact.as_tuple().exponent), exact.adjusted() + 1):
        rounding = ROUND_CEILING if rounds_up else ROUND_FLOOR
        yield float(exact.quantize(Decimal(1).scaleb(exponent), rounding))
