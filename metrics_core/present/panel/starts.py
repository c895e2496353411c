"""The first questions as the panel asks them, and its answers as a scenario."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario, starting, valid
from metrics_core.scenario.starts import STARTS, Ask, Start


class _Answers(BaseModel):
    job: str
    answers: dict[str, valid.Switch | valid.Number | valid.Label | None]


def _starts_for(predictions: Predictions) -> dict[str, Start]:
    """Automation has one start of its own, which fits no other file."""
    return {k: s for k, s in STARTS.items() if s.words.automates == predictions.automates}


def starts_data(report: BinaryReport, columns: Sequence[str]) -> list[dict[str, Any]]:
    """`columns` are those that a line can take its size from."""
    amount = report.predictions.columns.get("amount") or None

    def usual(ask: Ask) -> str:
        if ask.kind == "size":
            return starting.column_for(ask, columns, amount) or ""
        return "" if ask.usual is None else plain(ask.usual * 100)

    def questions(start: Start) -> list[dict[str, Any]]:
        words = starting.nouns(start, report.scenario.words if start.key else report.words)
        return [
            {
                "key": ask.key,
                "question": starting.asked(ask, words),
                "kind": ask.kind,
                "usual": usual(ask),
                "needed": ask.needed,
            }
            for ask in start.asks
        ]

    return [
        {
            "key": start.key,
            "title": start.title,
            "asks": questions(start),
            "isPriced": bool(start.lines),
            "today": start.today,
        }
        for start in _starts_for(report.predictions).values()
    ]


def with_start(scenario: Scenario, sent: object, predictions: Predictions) -> Scenario:
    given: _Answers = valid.checked(_Answers, sent, "The start")
    if given.job not in _starts_for(predictions):
        raise InputError("That is not one of the jobs to start from. Reload the page.")
    amount = predictions.columns.get("amount")
    return starting.started(STARTS[given.job], given.answers, scenario, amount)
