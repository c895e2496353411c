"""What a decision rests on: the file, the costs, the rule and its figures, as they stood."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import measures_of
from metrics_core.analysis.drift.effects import to_stored
from metrics_core.analysis.drift.summary import marks_of
from metrics_core.baseline import Baseline
from metrics_core.decision.summaries import COLUMN, summarise
from metrics_core.decision.upgrades import upgraded
from metrics_core.errors import InputError
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.report import strict
from metrics_core.formats import counted
from metrics_core.notes import Remedy, for_readers, worded
from metrics_core.policy import FlagPolicy, policy_from
from metrics_core.predictions import titled
from metrics_core.reading import Reading
from metrics_core.scenario import Scenario
from metrics_core.scenario.documents import built

FORMAT = 3

# The bounds keep a damaged record from overflowing the arithmetic of a check.
Money = Annotated[float, Field(ge=-1e100, le=1e100)]
Count = Annotated[int | float, Field(ge=0, le=1e100)]
Size = Annotated[int | float, Field(ge=1e-100, le=1e100)]
Share = Annotated[float, Field(ge=0, le=1)]
Squares = Annotated[float, Field(ge=0, le=1e150)]
Sums = tuple[Squares, Squares]  # of the weights, and of their squares
Signed = Annotated[float, Field(ge=-1e150, le=1e150)]
ColumnSums = tuple[Count, Squares, Squares, Signed, Signed, Squares]  # those of a `Totals`
_AS_DICT = PlainSerializer(strict)


class Stored(BaseModel):
    """A part of a record. A misspelt or unknown key is refused."""

    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False, extra="forbid")

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)


class RecordedTotals(Stored):
    """What a check compares later files with. See `RuleSummary`."""

    model_config = ConfigDict(extra="allow")

    marks: list[float]
    cases: tuple[Count, Count]
    choices: tuple[tuple[Sums, Sums, Sums], tuple[Sums, Sums, Sums]]
    beyond: tuple[list[Sums], list[Sums]] = ([], [])
    ranking: tuple[Count, Count, Count] = (0, 0, 0)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if any(len(parts) != len(self.marks) for parts in self.beyond):
            raise InputError("The marks and their totals do not go together.")
        if self.ranking[1] > self.ranking[0]:
            raise InputError("The ROC AUC is above 1.")
        return self


def _with_options(stored: Any, file: ValidationInfo) -> Reading:
    """In JSON a reading's options stand beside it, where every format has had them."""
    if not isinstance(stored, dict):
        raise InputError("The file's reading is missing.")
    return Reading.from_dict(stored | {"options": file.data.get("options")})


def _without_options(reading: Reading) -> dict[str, Any]:
    return strict({key: part for key, part in reading.to_dict().items() if key != "options"})


class RecordedFile(Stored):
    name: str
    sha256: str
    rows: Size
    cases: Size
    positives: Count
    positive: str
    columns: dict[str, str | list[str]]
    options: dict[str, Any]  # those of the reading
    reading: Annotated[Reading, PlainValidator(_with_options), PlainSerializer(_without_options)]
    totals: RecordedTotals | None = None
    unscored: tuple[Count, Count] | None = None  # negatives and positives that had no score
    # Of each column that the costs read, by measure: among the positives, and the negatives.
    column_totals: dict[str, tuple[ColumnSums, ColumnSums]] = Field(default_factory=dict)
    # By the code of a check's test: the design effect, and its degrees of freedom.
    design_effects: dict[str, tuple[Count, Size]] = Field(default_factory=dict)

    @property
    def title(self) -> str:
        return titled(self.name, self.reading.options.where or ())

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.positives > self.cases:
            raise InputError("There are more positives than cases.")
        return self


class RecordedAction(Stored):
    name: str
    threshold: float | None = None
    cases: Count
    positives: Count


class RecordedPoint(Stored):
    """A point, as in the report's JSON. Its other metrics are carried as they were written."""

    model_config = ConfigDict(extra="allow")

    rule: str
    threshold: float | None
    flagged: Count
    tp: Count
    fp: Count
    fn: Count
    tn: Count
    precision: Share | None = None
    recall: Share | None = None
    cost: Money | None
    spend: Money | None = None
    actions: tuple[RecordedAction, RecordedAction] | None = None

    @model_validator(mode="after")
    def _has_cases(self) -> Self:
        if not self.tp + self.fp + self.fn + self.tn:
            raise InputError("There are no cases.")
        return self


class RecordedExpectation(Stored):
    """For new cases. It is never recomputed, since it depends on the folds."""

    cost: Money
    cost_interval: tuple[Money, Money]
    saving: Money | None = None
    saving_interval: tuple[Money, Money] | None = None


class RecordedWorkload(Stored):
    flagged: Count
    interval: tuple[Money, Money]
    chance_over_capacity: Share | None = None
    periods: int | None = None
    periods_over: int | None = None


def _in_full(scenario: Scenario) -> dict[str, Any]:
    """With the default nouns too, so that a record reads the same if the defaults change."""
    return strict(scenario.to_dict() | {"words": scenario.words})


_Scenario = Annotated[Scenario, PlainValidator(Scenario.from_dict), PlainSerializer(_in_full)]


_Policy = Annotated[FlagPolicy, PlainValidator(policy_from), _AS_DICT]


class RecordedEarlier(Stored):
    """The decision that was in force, so that a record can say by itself what it changes."""

    number: int
    policy: _Policy = Field(alias="rule")
    agreed: _Scenario = Field(alias="scenario")
    per_1000: dict[str, Money | None]  # its totals on its own file
    same_model: bool
    column: str  # of the new file, that held its model's scores. Empty if none did


class Evidence(Stored):
    """What is put to a meeting. A `Record` adds what the meeting said."""

    policy: _Policy = Field(alias="rule")
    file: RecordedFile
    agreed: _Scenario = Field(alias="scenario")
    scope: str  # what the totals are for
    cases: Size  # how many cases that is
    outcomes: RecordedPoint  # under the rule,
    today: RecordedPoint | None = None  # under the baseline,
    cheapest: RecordedPoint | None = None  # and under the cheapest cuts for these costs
    baseline: Annotated[Baseline | None, _AS_DICT]
    earlier: RecordedEarlier | None = None
    expected: RecordedExpectation | None = None
    workload: RecordedWorkload
    warnings: tuple[str, ...]  # about the file and the figures, worded for any reader

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        agreed = self.agreed
        if bool(agreed.costs) != (self.outcomes.cost is not None):
            raise InputError("Its costs and their total do not go together.")
        if self.policy.actions != (agreed.actions if agreed.has_two_actions else ()):
            raise InputError("Its rule is for other actions than its costs.")
        if (self.baseline is None) != (self.today is None):
            raise InputError("Its baseline and the baseline's figures do not go together.")
        return self

    @property
    def scope_elsewhere(self) -> str:
        """`scope`, for a page on which “this file” may be a later one."""
        if self.scope == "on this file":
            return f"per {counted(self.cases, *self.agreed.words.forms('case'))}"
        return self.scope

    @property
    def earlier_rule(self) -> FlagPolicy | None:
        """The superseded rule, if it applies as it is to the columns that this one's file had."""
        earlier = self.earlier
        if not (earlier and earlier.same_model and earlier.policy.actions == self.policy.actions):
            return None
        if not set(earlier.policy.measures) <= set(measures_of(self.agreed)):
            return None
        return earlier.policy

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **super().to_dict()}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Of any format."""
        current = data if data.get("format") == FORMAT else upgraded(data)
        return built(cls, {k: v for k, v in current.items() if k != "format"}, "The record")


def evidence(report: BinaryReport, point: Point) -> Evidence:
    """For a rule that may go to production. Any other is refused."""
    if not (report.scenario.is_priced or report.scenario.has_limits):
        raise InputError("A decision needs costs or limits.", Remedy("Give them first", "cost"))
    point = report.follow(point.policy)  # it may have been priced at other costs
    report.choice.refuse_unfit(point)
    facts = {
        "format": FORMAT,
        "rule": point.policy,
        "file": recorded_file(report, point),
        "scenario": {**report.scenario.to_dict(), "words": report.words},
        "scope": report.scope,
        "cases": report.sweep.total,
        "outcomes": point,
        "today": report.current,
        "cheapest": report.best,
        "baseline": report.current and report.baseline,
        "expected": report.uncertainty.expected_at(point),
        "workload": report.uncertainty.workload_at(point),
        "warnings": [worded(found.note, for_readers) for found in report.warnings],
    }
    if earlier := report.predictions.earlier:
        facts["earlier"] = {
            "number": earlier.number,
            "rule": earlier.policy,
            "scenario": earlier.agreed.to_dict(),
            "per_1000": earlier.per_1000,
            **vars(earlier.lineage),
        }
    return Evidence.from_dict(strict(facts))


def recorded_file(report: BinaryReport, point: Point) -> RecordedFile:
    predictions = report.predictions
    about = ("name", "sha256", "rows", "cases", "positives", "positive", "columns")
    file = {key: getattr(predictions, key) for key in about}
    reading = predictions.settled_reading()
    file |= {"options": reading.options, "reading": reading}
    marks = marks_of(report.sweep) if point.policy.needs == "score" else []
    before = (
        report.problem.baseline_policy.choices(predictions)
        if report.problem.baseline_policy
        else None
    )
    summary = summarise(predictions, report.scenario, point.policy, marks, before)
    sums = summary.to_dict()
    file["totals"] = {"marks": marks} | {
        k: sums[k] for k in RecordedTotals.model_fields if k in sums
    }
    file["column_totals"] = {k.removeprefix(COLUMN): sums[k] for k in sums if k.startswith(COLUMN)}
    file["design_effects"] = to_stored(summary.effects)
    if predictions.cases_without_score is not None:
        file["unscored"] = predictions.cases_without_score
    return built(RecordedFile, strict(file), "The file")
