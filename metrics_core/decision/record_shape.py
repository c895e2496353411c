"""What the readers of a record rely on, for pydantic to check. Further keys are let through."""

import datetime
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from metrics_core.errors import InputError

Total = Annotated[float, Field(ge=-1e100, le=1e100)]
Count = Annotated[float, Field(ge=0, le=1e100)]
Squares = Annotated[float, Field(ge=0, le=1e150)]
Size = Annotated[float, Field(ge=1e-100, le=1e100)]
Share = Annotated[float, Field(ge=0, le=1)]


class _Part:
    __pydantic_config__ = {"strict": True, "allow_inf_nan": False}  # noqa: RUF012


Part = tuple[Squares, Squares]


@dataclass
class Sums(_Part):
    """See `Totals`."""

    marks: list[float]
    cases: tuple[Count, Count]
    choices: tuple[tuple[Part, Part, Part], tuple[Part, Part, Part]]
    beyond: tuple[list[Part], list[Part]] = ([], [])
    ranking: tuple[Count, Count, Count] = (0, 0, 0)

    def __post_init__(self) -> None:
        if any(len(parts) != len(self.marks) for parts in self.beyond):
            raise InputError("The marks and their totals do not go together.")
        if self.ranking[1] > self.ranking[0]:
            raise InputError("The ROC AUC is above 1.")


@dataclass
class File(_Part):
    name: str
    sha256: str
    positive: str
    rows: Size
    cases: Size
    positives: Count
    columns: dict[str, Any]
    options: dict[str, str | float | bool | list[str | float | bool] | None]
    totals: Sums | None = None
    unscored: tuple[Count, Count] | None = None  # negatives and positives that had no score

    def __post_init__(self) -> None:
        if self.positives > self.cases:
            raise InputError("There are more positives than cases.")


@dataclass
class Acted(_Part):
    name: str
    cases: Count
    positives: Count
    threshold: float | None = None


@dataclass
class Outcomes(_Part):
    rule: str
    threshold: float | None
    flagged: Count
    tp: Count
    fp: Count
    fn: Count
    tn: Count
    cost: Total | None
    recall: Share | None = None
    precision: Share | None = None
    spend: Total | None = None
    actions: tuple[Acted, Acted] | None = None

    def __post_init__(self) -> None:
        if not self.tp + self.fp + self.fn + self.tn:
            raise InputError("There are no cases.")


@dataclass
class Expected(_Part):
    cost: Total
    cost_interval: tuple[Total, Total]
    saving: Total | None = None
    saving_interval: tuple[Total, Total] | None = None


@dataclass
class Proposed(_Part):
    name: str
    reason: str
    costs: list[Any]
    stands_by: tuple[str, ...] = ()


@dataclass
class Responded(_Part):
    name: str
    accepts: bool
    comment: str
    at: str
    void: bool


@dataclass
class Shape(_Part):
    project: str
    question: str
    number: int
    date: datetime.date
    review_date: datetime.date
    recorded_by: str
    reason: str
    rule: dict[str, Any]
    file: File
    scenario: dict[str, Any]
    scope: str
    cases: Size
    outcomes: Outcomes
    workload: dict[str, Any]
    proposals: list[Proposed]
    responses: list[Responded]
    names: str
    supersedes: int | None = None
    today: Outcomes | None = None
    cheapest: Outcomes | None = None
    expected: Expected | None = None
