"""The decision record: what was agreed, by whom and on what evidence. It never changes."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from pathlib import Path
from typing import Any

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.drift.totals import Totals, marks_of
from metrics_core.errors import InputError
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.report import strict
from metrics_core.lazy import lazy
from metrics_core.notes import Remedy
from metrics_core.policy import Policy, Score, policy_from
from metrics_core.predictions import Origin
from metrics_core.scenario import Scenario, valid
from metrics_core.scenario.documents import built, parse_json, read_up_to

FORMAT = 2  # the newest. A record that format 1 can hold is written as that
NAMES = "Names are self-declared: nobody signed in, and no identity was checked."
_LARGEST_FILE = 64 * 2**20
_FORMAT_1_RULES = ("threshold", "all", "none", "as_predicted")


@dataclass(frozen=True)
class Record:
    """Every field but `policy` is plain JSON. `evidence` gives those from `rule` to `workload`."""

    project: str
    question: str
    number: int  # counts from 1 within the project
    supersedes: int | None
    date: str
    review_date: str
    recorded_by: str
    reason: str
    rule: Mapping[str, Any]  # `policy`, as JSON
    # name, sha256, rows, cases, positives, positive, columns, options and, in newer ones, totals
    file: Mapping[str, Any]
    scenario: Mapping[str, Any]  # costs, limits and nouns in full
    scope: str  # what the totals are for
    cases: float  # how many cases that is
    outcomes: Mapping[str, Any]  # points, as in the report's JSON: the rule's,
    today: Mapping[str, Any] | None  # the one in use before,
    cheapest: Mapping[str, Any] | None  # and the cheapest for these costs
    expected: Mapping[str, Any] | None  # cost, cost_interval, saving, saving_interval
    workload: Mapping[str, Any]  # flagged, interval, chance_over_capacity
    # name, reason, costs, stands_by (the ids of their own lines), set_aside, entered_by_analyst, at
    proposals: Sequence[Mapping[str, Any]]
    responses: Sequence[Mapping[str, Any]]  # name, accepts, comment, at, void
    names: str = NAMES
    policy: Policy = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "policy", recorded_policy(vars(self)))

    @lazy
    def agreed(self) -> Scenario:
        return Scenario.from_dict(dict(self.scenario))

    @property
    def origin(self) -> Origin | None:
        return self.policy.score.origin

    def to_dict(self) -> dict[str, Any]:
        is_plain = self.policy.rule in _FORMAT_1_RULES and self.outcomes["cost"] is not None
        version = 1 if is_plain and self.scenario.get("format", 1) == 1 else FORMAT
        given = {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.init}
        return {"format": version, "kind": "decision", **strict(given)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, content: str | bytes) -> Record:
        data = parse_json(content, "The decision record") if len(content) <= _LARGEST_FILE else None
        if not isinstance(data, dict) or data.pop("kind", None) != "decision":
            raise InputError(
                "That is not a decision record. Choose the JSON saved from a decision."
            )
        if (version := data.pop("format", None)) not in (1, 2) or version is True:
            raise InputError(
                f"The record has format {valid.quoted(version)}, and this release reads formats "
                "1 and 2. If a newer release saved it, upgrade Threshold Desk."
            )
        try:
            return cls._checked(data)
        except InputError as error:
            raise InputError(f"The record is damaged. {error} Download it again.") from None

    @classmethod
    def _checked(cls, data: dict[str, Any]) -> Record:
        from metrics_core.decision.record_shape import Shape  # pydantic is slow to import

        built(Shape, data, "The record")
        if unknown := data.keys() - {entry.name for entry in fields(cls) if entry.init}:
            raise InputError(f"It has an unknown field, {valid.quoted(min(unknown))}.")
        optional: dict[str, Any] = dict.fromkeys(("supersedes", "today", "cheapest", "expected"))
        record = cls(**(optional | data))
        if bool(record.agreed.costs) != (record.outcomes["cost"] is not None):
            raise InputError("Its costs and their total do not go together.")
        if record.policy.actions != (
            record.agreed.actions if record.agreed.has_two_actions else ()
        ):
            raise InputError("Its rule is for other actions than its costs.")
        for proposal in record.proposals:
            record.costs_of(proposal)
        return record

    def costs_of(self, proposal: Mapping[str, Any]) -> Scenario:
        """One of `proposals`, in full."""
        own = {key: proposal.get(key) for key in ("name", "reason", "costs", "assumptions")}
        return Scenario.from_dict({"actions": self.scenario.get("actions"), **own})

    @classmethod
    def read(cls, path: str | Path) -> Record:
        return cls.from_json(read_up_to(path, _LARGEST_FILE + 1))


def recorded_policy(facts: Mapping[str, Any]) -> Policy:
    """From `evidence`. Format 1 kept the codes for no score among the file's options alone."""
    policy = policy_from(facts["rule"])
    try:
        codes = Score.codes_in(facts["file"]["options"])
    except ValueError:
        raise InputError("Its codes for no score are not numbers.") from None
    return replace(policy, score=replace(policy.score, no_score=codes))


def evidence(report: BinaryReport, point: Point) -> dict[str, Any]:
    """The part of a record that follows from the file, the costs and the rule."""
    predictions = report.predictions
    if not (report.scenario.is_priced or report.scenario.has_limits):
        raise InputError("A decision needs costs or limits.", Remedy("Give them first", "cost"))
    point = report.follow(point.policy)  # it may have been priced at other costs
    about = ("name", "sha256", "rows", "cases", "positives", "positive", "columns", "options")
    scores = report.sweep if point.policy.needs == "score" else None
    marks = [] if scores is None else marks_of(scores)
    totals = {"marks": marks, **Totals.of(point.totals, scores, marks).to_dict()}
    file = {key: getattr(predictions, key) for key in about} | {"totals": totals}
    if (unscored := predictions.cases_without_score) is not None:
        file["unscored"] = unscored.tolist()
    return strict(
        {
            "rule": point.policy,
            "file": file,
            "scenario": {**report.scenario.to_dict(), "words": report.words},
            "scope": report.scope,
            "cases": report.sweep.total,
            "outcomes": point,
            "today": report.current,
            "cheapest": report.best,
            "expected": report.expected_at(point),
            "workload": report.workload_at(point),
        }
    )


def make_record(report: BinaryReport, point: Point | None = None, **meeting: Any) -> Record:
    """A record of a point, by default the recommended. `meeting` gives any other field."""
    chosen = point or report.recommended
    if chosen is None:
        raise InputError(
            "No rule is recommended, so there is none to record. Check the costs and limits."
        )
    today = date.today()
    blank: dict[str, Any] = {
        "project": report.predictions.name,
        "question": "",
        "number": 1,
        "supersedes": None,
        "date": today.isoformat(),
        "review_date": date.fromordinal(today.toordinal() + 90).isoformat(),
        "recorded_by": "",
        "reason": "",
        "proposals": [],
        "responses": [],
    }
    return Record(**(blank | evidence(report, chosen) | meeting))
