"""The decision record: what was agreed, by whom and on what evidence. It never changes."""

from __future__ import annotations

import datetime
import json
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, PlainValidator, model_validator

from metrics_core.analysis.choose.point import Point
from metrics_core.decision.evidence import FORMAT, Evidence, Stored, evidence
from metrics_core.decision.upgrades import digest
from metrics_core.errors import InputError
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.report import strict
from metrics_core.scenario import Scenario, valid
from metrics_core.scenario.documents import parse_json, read_up_to
from metrics_core.scenario.proposal import Part, part_from

NAMES = "Names are self-declared: nobody signed in, and no identity was checked."
_LARGEST_FILE = 64 * 2**20
_REVIEW_AFTER = datetime.timedelta(days=90)

_Part = Annotated[Part, PlainValidator(part_from), PlainSerializer(strict)]


class Contribution(Stored):
    """Who sent something in, and how far their name can be trusted."""

    name: str
    at: str = ""
    entered_by_analyst: bool = False
    verified: bool = False  # the name came from a sign-in
    unanswered: bool = False  # this person had no standing answer when the decision was recorded


class RecordedProposal(Contribution):
    """In full, with the analyst's figures wherever its author gave none."""

    reason: str
    costs: tuple[_Part, ...]
    assumptions: tuple[_Part, ...] = ()
    stands_by: tuple[str, ...] | None = None  # the ids of the author's own figures. None: all
    lapsed: tuple[_Part, ...] = ()  # own figures for costs that had since been replaced
    set_aside: bool = False
    unconfirmed: bool = False  # it was sent for an earlier round, and not confirmed for this one


class RecordedStep(Stored):
    """An earlier answer, or a ruling of the analyst's."""

    what: str
    at: str
    name: str = ""
    comment: str = ""


class RecordedResponse(Contribution):
    accepts: bool
    comment: str
    void: bool  # it does not count
    standing: str = ""  # why, unless it simply counts or answered an earlier motion
    trail: tuple[RecordedStep, ...] = ()


class Record(Evidence):
    id: str  # the same in every copy and every later format, so that kept checks stay with it
    project: str
    question: str
    number: int  # counts from 1 within the project
    supersedes: int | None = None
    date: datetime.date
    review_date: datetime.date
    recorded_by: str
    reason: str
    proposals: tuple[RecordedProposal, ...]
    responses: tuple[RecordedResponse, ...]
    names: str  # how far the names can be trusted

    @model_validator(mode="after")
    def _proposals_are_whole(self) -> Self:
        for proposal in self.proposals:
            self.costs_of(proposal)
        return self

    def costs_of(self, proposal: RecordedProposal) -> Scenario:
        own = {key: getattr(proposal, key) for key in ("name", "reason", "costs", "assumptions")}
        return Scenario(actions=self.agreed.actions, **own)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "kind": "decision", **super().to_dict()}

    @classmethod
    def of(cls, facts: Evidence, **meeting: Any) -> Record:
        data = facts.to_dict() | strict(meeting)
        return cls.from_dict(data | {"id": digest(data)})

    @classmethod
    def from_json(cls, content: str | bytes) -> Record:
        data = parse_json(content, "The decision record") if len(content) <= _LARGEST_FILE else None
        if not isinstance(data, dict) or data.pop("kind", None) != "decision":
            raise InputError(
                "That is not a decision record. Choose the JSON saved from a decision."
            )
        version = data.get("format")
        if isinstance(version, bool) or version not in range(1, FORMAT + 1):
            raise InputError(
                f"The record has format {valid.quoted(version)}, and this release reads formats "
                f"1 to {FORMAT}. If a newer release saved it, upgrade Threshold Desk."
            )
        try:
            return cls.from_dict(data)
        except InputError as error:
            raise InputError(f"The record is damaged. {error} Download it again.") from None

    @classmethod
    def read(cls, path: str | Path) -> Record:
        return cls.from_json(read_up_to(path, _LARGEST_FILE + 1))


def make_record(report: BinaryReport, point: Point | None = None, **meeting: Any) -> Record:
    """A record of a point, by default the recommended. `meeting` gives any other field."""
    today = datetime.date.today()
    blank = {
        "project": report.predictions.name,
        "question": "",
        "number": 1,
        "supersedes": None,
        "date": today,
        "review_date": today + _REVIEW_AFTER,
        "recorded_by": "",
        "reason": "",
        "proposals": [],
        "responses": [],
        "names": NAMES,
    }
    if earlier := report.predictions.earlier:
        blank |= {"project": earlier.project, "question": earlier.question}
        blank |= {"number": earlier.number + 1, "supersedes": earlier.number}
    return Record.of(evidence(report, point or report.choice.required()), **(blank | meeting))
