"""The table of limits.

Each is one field of `LimitFields`, annotated with its `LimitKind`. The scenario's field, the flag,
the linear form, the wording, the check, and the controls in the panel and the workbook all follow
from that row.
"""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple, get_type_hints

from pydantic import Field

from metrics_core.scenario.valid import LARGEST

Total = Annotated[float, Field(strict=True, ge=0, le=LARGEST)] | None
Share = Annotated[float, Field(strict=True, ge=0, le=1)] | None


class Phrasing(NamedTuple):
    """How people ask for a limit."""

    name: str  # in a list of limits to choose from
    clause: str  # with {value}
    usual: float = 0.0  # a share to start from
    rest: bool = False  # people say the other share: 70% approved, for 30% flagged


@dataclasses.dataclass(frozen=True, eq=False)
class LimitKind:
    """A ceiling on the total of `inside`, or a bound on inside / (inside + outside).

    Texts can use the placeholders of `limit_words.nouns`.
    """

    inside: tuple[str, ...]  # cells of the confusion matrix; none for the money spent
    outside: tuple[str, ...]
    label: str  # names it in a table
    phrasing: Phrasing
    found: str  # what a check found, with {now} for the figure and {then} for the limit
    help: str  # for its flag
    is_floor: bool = False  # only a share can have a floor
    among: str = ""  # for a floor: the cases that it is a share of
    # With two actions: which of them count as flagging, for those cells.
    flagged_by: Literal["either", "milder", "stronger"] = "either"
    for_jobs: Mapping[str, Phrasing] = dataclasses.field(default_factory=dict)

    @property
    def unit(self) -> Literal["share", "cases", "money"]:
        if self.outside:
            return "share"
        return "cases" if self.inside else "money"

    @property
    def opposes_misses(self) -> bool:
        """Whether misses count against it, so that it calls for more cases to be flagged."""
        return "fn" in (self.outside if self.is_floor else self.inside)

    @property
    def opposes_false_alarms(self) -> bool:
        return self.unit == "money" or "fp" in (self.outside if self.is_floor else self.inside)


@dataclasses.dataclass(frozen=True, kw_only=True)
class LimitFields:
    capacity: Annotated[
        Total,
        LimitKind(
            inside=("tp", "fp"),
            outside=(),
            flagged_by="milder",
            label="Capacity",
            phrasing=Phrasing("A capacity: only so many {action}", "at most {value} {scope}"),
            found="it needs {now} {scope}, against a capacity of {then}",
            help="the most cases that can be flagged: per period, given a volume",
        ),
    ] = None
    budget: Annotated[
        Total,
        LimitKind(
            inside=(),
            outside=(),
            label="Budget",
            phrasing=Phrasing("A budget: only so much to spend", "spend at most {value} {scope}"),
            found="it spends {now} {scope}, against a budget of {then}",
            help="the most to spend on flagged cases: per period, given a volume",
        ),
    ] = None
    max_share: Annotated[
        Share,
        LimitKind(
            inside=("tp", "fp"),
            outside=("fn", "tn"),
            label="Maximum share flagged",
            phrasing=Phrasing(
                "A ceiling on the share flagged", "flag at most {value} of {case}", 0.1
            ),
            for_jobs={
                "lending": Phrasing(
                    "A floor on the approval rate", "approve at least {value} of {case}", 0.3, True
                ),
                "automate": Phrasing(
                    "A floor on the share automated",
                    "automate at least {value} of {case}",
                    0.3,
                    True,
                ),
            },
            found="it flags {now} of {case}, against a maximum of {then}",
            help="the largest share of all cases to flag, such as 0.3",
        ),
    ] = None
    min_recall: Annotated[
        Share,
        LimitKind(
            inside=("tp",),
            outside=("fn",),
            is_floor=True,
            among="{positive}",
            label="Minimum share caught",
            phrasing=Phrasing(
                "A share of {positive} to catch (recall)",
                "catch at least {value} of {positive}",
                0.95,
            ),
            for_jobs={
                "screening": Phrasing(
                    "A floor on sensitivity", "find at least {value} of {positive}", 0.95
                ),
                "automate": Phrasing(
                    "A share of {positive} to stop", "stop at least {value} of {positive}", 0.8
                ),
            },
            found="it catches {now} of {positive}, against a minimum of {then}",
            help="the least share of positives to catch, such as 0.95",
        ),
    ] = None
    min_precision: Annotated[
        Share,
        LimitKind(
            inside=("tp",),
            outside=("fp",),
            is_floor=True,
            among="flagged {case}",
            flagged_by="stronger",
            label="Minimum share of {strong} that are right",
            phrasing=Phrasing(
                "A share of {strong} that must be right (precision)",
                "at least {value} of {strong} must be right",
                0.25,
            ),
            for_jobs={
                "automate": Phrasing(
                    "A share of referrals that must be needed",
                    "at least {value} of referrals must be needed",
                    0.25,
                )
            },
            found="{now} of its {strong} are right, against a minimum of {then}",
            help="the least share of flags that must be right",
        ),
    ] = None
    min_specificity: Annotated[
        Share,
        LimitKind(
            inside=("tn",),
            outside=("fp",),
            is_floor=True,
            among="{negative}",
            flagged_by="stronger",
            label="Minimum share of {negative} spared",
            phrasing=Phrasing(
                "A share of {negative} to be {spared} (specificity)",
                "at least {value} of {negative} must be {spared}",
                0.9,
            ),
            found="{now} of {negative} are {spared}, against a minimum of {then}",
            help="the least share of negatives to leave alone",
        ),
    ] = None
    min_npv: Annotated[
        Share,
        LimitKind(
            inside=("tn",),
            outside=("fn",),
            is_floor=True,
            among="{case} left alone",
            label="Minimum share rightly left alone",
            phrasing=Phrasing(
                "A share of those left alone that must be {negative} (NPV)",
                "at least {value} of the {case} left alone must be {negative}",
                0.99,
            ),
            for_jobs={
                "lending": Phrasing(
                    "A ceiling on the bad rate",
                    "at most {value} of those approved may be {positive}",
                    0.96,
                    True,
                ),
                "automate": Phrasing(
                    "A floor on the accuracy of automated answers",
                    "at least {value} of automated answers must be right",
                    0.95,
                ),
            },
            found="{now} of the {case} left alone are {negative}, against a minimum of {then}",
            help="the least share of the unflagged cases that must be negative",
        ),
    ] = None

    @property
    def limits(self) -> dict[str, float]:
        """Those that are set. A floor of zero is none."""
        given = {key: value for key in LIMITS if (value := getattr(self, key)) is not None}
        return {key: value for key, value in given.items() if value or key in CEILINGS}

    @property
    def has_limits(self) -> bool:
        return bool(self.limits)

    @property
    def has_floors(self) -> bool:
        return any(key in FLOORS for key in self.limits)


LIMITS: dict[str, LimitKind] = {
    key: hint.__metadata__[-1]
    for key, hint in get_type_hints(LimitFields, include_extras=True).items()
}
FLOORS = tuple(key for key, kind in LIMITS.items() if kind.is_floor)
CEILINGS = tuple(key for key in LIMITS if key not in FLOORS)
