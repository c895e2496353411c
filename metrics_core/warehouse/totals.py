"""From a warehouse's totals to Predictions that speak of the original columns and rows."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted, listed, percent, plain
from metrics_core.ingest import Table, apply
from metrics_core.ingest.applying.predictions import MANY_LEFT_OUT
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.columns import Columns
from metrics_core.ingest.files import typed
from metrics_core.ingest.files.reader import Held, whole
from metrics_core.notes import Message, Note, Remedy, distinct
from metrics_core.predictions import Floats, Predictions
from metrics_core.reading import Origin, Output, Reading
from metrics_core.warehouse.plan import Plan
from metrics_core.warehouse.statement import GROUP_BUCKETS, Detail, Statement
from metrics_core.warehouse.warehouse import Warehouse

_COUNTS_ROWS = re.compile(r"\d rows?\b|\brows? \d|\d of (the rows|\d)")


@dataclass(frozen=True, eq=False)
class Reduction:
    """Each row of `cells` is one total: some rows of the warehouse that are alike."""

    cells: dict[str, pa.Array]
    table: Table
    plan: Plan
    detail: Detail
    place: str
    rows: int  # in the warehouse

    def predictions(self, wanted: Plan, reading: Reading, sample: Columns) -> Predictions:
        """`wanted` is the plan for this reading, which the totals' own plan covers."""
        group = reading.options.group
        is_group_lost = bool(group) and group not in self.cells
        reading = reading.with_options(id=None, **({"group": ""} if is_group_lost else {}))
        table, filled = self._with_amounts(reading)
        has_outcomes = bool(reading.options.actual)
        found = apply(_for_totals(reading, wanted), table, outcomes=has_outcomes)
        sampled = _of_the_sample(sample.notes)
        if trial := _with_class_as_today(reading):
            decided = apply(_for_totals(trial, wanted), table, outcomes=has_outcomes)
            if _is_no_cut(decided, reading.cut):
                reading, found = trial, decided
                sampled = [note for note in sampled if note.code != "cut_found"]
                column = quoted(trial.options.today_column)
                sampled.append(Note(f"Today's decisions are {column} as it stands."))

        left_out = list(self._left_out(found))
        warnings = [note for note in left_out if note.code == "many_left_out"]
        warnings += _negative_amounts(found)
        if is_group_lost:
            warnings.append(_lost_group(str(group)))
        models = tuple(
            replace(model, name=output.name, origin=output.origin)
            for model, output in zip(found.models, reading.outputs, strict=True)
        )
        reading = reading.with_options(today_flagged=found.options.get("today_flagged"))
        return replace(
            found,
            models=models,
            reading=reading,
            columns=reading.roles | {"count": self.plan.count},
            headings=sample.headings(),
            notes=distinct(
                [self._summary(), *filled, *left_out],
                sampled,
                _without_row_counts(found.notes),
                warnings,
            ),
            warnings=distinct(
                _of_the_sample(sample.warnings), _without_row_counts(found.warnings), warnings
            ),
            is_reduced=True,
        )

    def _numbers(self, name: str) -> Floats:
        return np.asarray(self.cells[name].cast(pa.float64()).to_numpy(zero_copy_only=False))

    def _with_amounts(self, reading: Reading) -> tuple[Table, list[str]]:
        """Gaps are dealt with here, since the reader would count totals and not rows."""
        name, answer = reading.options.amount, reading.options.missing_amount
        if not name or answer == "leave-out" or not self.cells[name].null_count:
            return self.table, []
        amounts, cases = self._numbers(name), np.nan_to_num(self._numbers(self.plan.count))
        gaps = np.isnan(amounts)
        rows = counted(int(cases[gaps].sum()), "case", "cases")
        if gaps.all():
            raise InputError(
                f"{quoted(name)} holds no amounts.", Remedy("Choose another", "amount")
            )
        if not answer:
            raise Question(
                f"{quoted(name)} has no amount in {rows}. Should those be left out, given the "
                "median amount, or given zero?",
                "missing_amount",
                ["leave-out", "median", "zero"],
            )
        filler = 0.0
        if answer == "median":
            order = np.argsort(amounts)[: np.count_nonzero(~gaps)]
            below = np.cumsum(cases[order])
            filler = float(f"{amounts[order[np.searchsorted(below, below[-1] / 2)]]:.3g}")
        cells = self.cells | {name: pa.array(np.where(gaps, filler, amounts))}
        table = Table(Held(cells), self.table.name, self.table.sha256)
        table.query = self.table.query
        return table, [f"Used {plain(filler)} for the missing {quoted(name)} in {rows}."]

    def _left_out(self, found: Predictions) -> Iterator[Note]:
        sizes, lost = np.nan_to_num(self._numbers(self.plan.count)), 0
        for group in found.left_out:
            if cases := int(sizes[group.row_numbers - self.table.first_row].sum()):
                lost += cases
                yield Note(f"Left out {counted(cases, 'case', 'cases')} where {group.reason}.")
        if (share := lost / (lost + found.cases)) > MANY_LEFT_OUT:
            yield Note(
                f"{percent(share)} of the cases ({lost:,}) were left out. The results hold for "
                "the rest, which may not be typical.",
                code="many_left_out",
            )

    def _summary(self) -> Note:
        plan, detail = self.plan, self.detail
        by = [quoted(name) for name in plan.named("value")]
        by += [f"{quoted(score.name)} to {detail.digits} digits" for score in plan.scores]
        by += [f"the day of {quoted(name)}" for name in plan.named("day", "text day")]
        by += [f"bands of {quoted(name)}" for name in plan.named("amount")]
        if detail.keeps_group:
            by += [f"{GROUP_BUCKETS} sets of {quoted(name)}" for name in plan.named("group")]
        totals = counted(len(self.cells[plan.count]), "total", "totals")
        text = f"The {self.rows:,} rows were reduced in {self.place} to {totals}, by {listed(by)}."
        if plan.scores:
            text += (
                f" Counts and costs are exact at thresholds of up to {detail.digits} significant "
                "digits. The areas, calibration, the intervals and a per-case rule's figures are "
                "approximate."
            )
        return Note(text, code="reduced")


def reduction_of(
    totals: pa.Table,
    statement: Statement,
    plan: Plan,
    detail: Detail,
    warehouse: Warehouse,
    rows: int,
) -> Reduction:
    """Sorted, and hashed with its means rounded, so that the same rows give the same hash."""
    totals = typed.flattened(totals)
    keys = totals.column_names[: len(statement.keys)]
    totals = totals.sort_by([(key, "ascending") for key in keys])
    names = (*statement.keys, *statement.totals)
    cells = {
        name: whole(column)
        for name, column in zip(names, totals.columns, strict=True)
        if name is not None
    }
    digest = hashlib.sha256(typed.read_stream(totals.select(range(len(keys) + 1)))[1].encode())
    for name in statement.totals[1:]:
        means = cells[name].cast(pa.float64()).to_numpy(zero_copy_only=False)
        digest.update(f"{np.nansum(means):.9g}".encode())
    table = Table(Held(cells), warehouse.name, digest.hexdigest())
    table.query = warehouse.query
    return Reduction(cells, table, plan, detail, warehouse.place, rows)


def _for_totals(reading: Reading, plan: Plan) -> Reading:
    """In the totals each score is a plain column, and codes for no score are already gaps."""
    names = iter(score.name for score in plan.scores)

    def plain_column(output: Output) -> Output:
        if output.kind != "score":
            return output
        origin, name = output.origin or Origin(output.name), next(names)
        return Output(name, "score", replace(origin, column=name, element=None, cell=""))

    cleared = dict.fromkeys(("score", "reverse", "no_score"))
    reading = reading.with_options(count=plan.count, **cleared)
    return replace(reading, outputs=tuple(map(plain_column, reading.outputs)))


def _with_class_as_today(reading: Reading) -> Reading | None:
    """A predicted class that is a cut of the score in the sample may not be one in all the rows."""
    options, main = reading.options, reading.outputs[0]
    if options.task != "binary" or main.kind != "score" or len(reading.classes) != 2:
        return None
    if options.today_column or not options.predicted:
        return None
    flagged = options.predicted_positive or reading.labels[1]
    trial = reading.with_options(today_column=options.predicted[0], today_flagged=flagged)
    return replace(trial, cut=None)


def _is_no_cut(decided: Predictions, cut: float | None) -> bool:
    scores, cut = decided.model.values, 0.5 if cut is None else cut
    reached = scores <= cut if decided.lower_is_positive else scores >= cut
    labels = decided.kept[decided.columns["today"]]
    flagged = (labels == decided.options.get("today_flagged")).to_numpy(bool)
    return bool(flagged.any()) and not np.array_equal(reached, flagged)


def _of_the_sample(notes: Iterable[Message]) -> list[Note]:
    return [
        note.after("In the sample: ") if _COUNTS_ROWS.search(note.text) else note
        for note in map(Note, notes)
    ]


def _without_row_counts(notes: Iterable[Note]) -> list[Note]:
    """The reader counts totals as rows, so those notes are written again here."""
    return [n for n in notes if not _COUNTS_ROWS.search(n.text) and n.code != "many_left_out"]


def _negative_amounts(found: Predictions) -> list[Note]:
    if found.amount is None or found.count is None or found.amount.min() >= 0:
        return []
    cases = counted(int(found.count[found.amount < 0].sum()), "case", "cases")
    name = quoted(found.columns["amount"])
    return [Note(f"{name} is negative in {cases}. A cost per amount counts those as gains.")]


def _lost_group(name: str) -> Note:
    return Note(
        f"The totals could not also be kept by {quoted(name)}. If cases that share it are alike, "
        "the intervals are too narrow. To keep it, select fewer days, or do without the date or "
        "the amount.",
        code="group_not_kept",
    )
