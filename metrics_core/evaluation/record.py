"""The decision record: what was agreed, by whom and on what evidence. It never changes."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Any

from metrics_core.analysis.point import Point
from metrics_core.errors import InputError
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.report import strict
from metrics_core.predictions import Origin
from metrics_core.scenario import Scenario, checks
from metrics_core.scenario.scenario import parse_json, read_up_to

FORMAT = 1
NAMES = "Names are self-declared: nobody signed in, and no identity was checked."
_LARGEST_FILE = 64 * 2**20
_RULES = ("threshold", "all", "none", "as_predicted")


@dataclass(frozen=True)
class Record:
    """Every field is plain JSON. `evidence` gives those from `rule` to `workload`."""

    project: str
    question: str
    number: int  # counts from 1 within the project
    supersedes: int | None
    date: str
    review_date: str
    recorded_by: str
    reason: str
    rule: Mapping[str, Any]  # rule, threshold, lower_is_positive, origin
    file: Mapping[str, Any]  # name, sha256, rows, cases, positives, positive, columns, options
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

    @property
    def agreed(self) -> Scenario:
        return Scenario.from_dict(dict(self.scenario))

    @property
    def origin(self) -> Origin | None:
        given = self.rule.get("origin")
        return origin_from(given)

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "kind": "decision", **strict(vars(self))}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, content: str | bytes) -> Record:
        data = parse_json(content, "The decision record") if len(content) <= _LARGEST_FILE else None
        if not isinstance(data, dict) or data.pop("kind", None) != "decision":
            raise InputError(
                "That is not a decision record. Choose the JSON saved from a decision."
            )
        if (version := data.pop("format", None)) != FORMAT:
            raise InputError(
                f"The record has format {checks.quoted(version)}, and this release reads format "
                f"{FORMAT}. If a newer release saved it, upgrade Threshold Desk."
            )
        names = [entry.name for entry in fields(cls)]
        optional = ("supersedes", "today", "cheapest", "expected")
        given = checks.fields(data, "The record", names, [n for n in names if n not in optional])
        record = cls(**{name: given.get(name) for name in names})  # type: ignore[arg-type]
        try:
            record._check()
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            cause = error if isinstance(error, InputError) else f"A part is wrong: {error}."
            raise InputError(f"The record is damaged. {cause} Download it again.") from None
        return record

    @classmethod
    def read(cls, path: str | Path) -> Record:
        return cls.from_json(read_up_to(path, _LARGEST_FILE + 1))

    def _check(self) -> None:
        """Touch what readers of a record rely on."""
        if self.rule["rule"] not in _RULES or not self.agreed.costs:
            raise ValueError("the rule or its costs")
        if self.rule["rule"] == "threshold" and self.rule["threshold"] is None:
            raise ValueError("the threshold")
        Scenario(threshold=self.rule["threshold"])
        _ = self.origin, self.rule["lower_is_positive"], dict(self.file["options"])
        _ = date.fromisoformat(self.date), date.fromisoformat(self.review_date)
        for key in ("name", "sha256", "positive"):
            checks.text(self.file[key], f"The file's {key}", 10_000)
        sums = [self.file[key] for key in ("rows", "cases", "positives")]
        for point in (self.outcomes, self.today or self.outcomes, self.cheapest or self.outcomes):
            sums += [point[key] for key in ("flagged", "tp", "fp", "fn", "tn", "cost")]
        if self.expected:
            low, high = self.expected["cost_interval"]
            sums += [self.expected["cost"], low, high]
        for value in sums:
            checks.number(value, "Each figure", -1e300, 1e300)
        for cases in (self.cases, self.file["cases"]):
            checks.number(cases, "The number of cases", 0, 1e300, exclusive=True)
        for proposal in self.proposals:
            Scenario.from_dict({key: proposal[key] for key in ("name", "reason", "costs")})
            _ = set(proposal.get("stands_by", ()))
        for response in self.responses:
            _ = [response[key] for key in ("name", "accepts", "comment", "at", "void")]


def evidence(report: BinaryReport, point: Point) -> dict[str, Any]:
    """The part of a record that follows from the file, the costs and the rule."""
    predictions = report.predictions
    if report.prices is None:
        raise InputError("A decision needs costs. Give them on the Costs page first.")
    about = ("name", "sha256", "rows", "cases", "positives", "positive", "columns", "options")
    return strict(
        {
            "rule": {
                "rule": point.rule,
                "threshold": point.threshold,
                "lower_is_positive": report.sweep.lower_is_positive,
                "origin": predictions.model.origin,
            },
            "file": {key: getattr(predictions, key) for key in about},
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
    """A record of a point, by default the best. `meeting` gives any of the other fields."""
    chosen = point or report.best
    if chosen is None:
        raise InputError("There is no cheapest threshold to record. Check the costs and limits.")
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


def origin_from(given: Mapping[str, Any] | None) -> Origin | None:
    """An Origin from its JSON form."""
    if not given:
        return None
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
    return Origin(**values)
