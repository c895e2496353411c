"""What one analyst's tab is working on. Widgets show it and write to it, and hold nothing else."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, Report, evaluate
from metrics_core.predictions import Predictions
from metrics_core.present.words import verdict
from metrics_core.scenario import Scenario

# A threshold, or one for each of two actions. None follows the recommendation.
View = float | tuple[float, float] | Literal["today"] | None


def fresh_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Work:
    report: Report
    table: Any = None  # the opened file, from which other columns can still be read
    options: Mapping[str, Any] = field(default_factory=dict)  # what `load` was told
    sample: str = ""  # the sample's key, if it is one
    view: View = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # pages' choices, kept over a reload
    key: str = field(default_factory=fresh_id)  # new with each reading: put it in widget keys
    revision: int = 0  # rises when the live panel must take its values from here
    proposals: tuple[Scenario, ...] = ()  # given to `serve`, and waiting for a project to join
    project: Any = None  # the saved project, as this tab last saw it
    other_tasks: Mapping[str, Scenario] = field(default_factory=dict)  # this file's, by task

    @property
    def predictions(self) -> Predictions:
        return self.report.predictions

    @property
    def scenario(self) -> Scenario:
        return self.report.scenario


def current() -> Work | None:
    return st.session_state.get("work")


def put(work: Work | None) -> None:
    before = current()
    if work and before and work.predictions.sha256 == before.predictions.sha256:
        work = _with_task_kept(work, before)
    st.session_state["work"] = work


def _with_task_kept(work: Work, before: Work) -> Work:
    """Reading a file as another task sets its costs aside, and coming back restores them."""
    task, left = (own.predictions.settled_reading().options.task or "" for own in (work, before))
    if task == left:
        return replace(work, other_tasks=before.other_tasks)
    work = replace(work, other_tasks={**before.other_tasks, left: before.scenario})
    if task in work.other_tasks and not (work.scenario.costs or work.scenario.class_costs):
        with suppress(InputError):  # they do not fit the columns that are now in use
            return replace(work, report=evaluate(work.predictions, work.other_tasks[task]))
    return work


def update(**changes: Any) -> None:
    put(replace(st.session_state["work"], **changes))


def set_setting(name: str, value: Any) -> None:
    update(settings={**st.session_state["work"].settings, name: value})


def start(predictions: Predictions, scenario: Scenario, **source: Any) -> None:
    """Work on a newly read file. If this raises InputError, the last work stays as it was."""
    put(Work(evaluate(predictions, scenario, ask=False), **source))


def set_scenario(scenario: Scenario, *, from_panel: bool = False) -> None:
    work: Work = st.session_state["work"]
    if scenario != work.scenario:
        report = evaluate(work.predictions, scenario, ask=False)
        update(report=report, revision=work.revision + (not from_panel))


def change_scenario(**changes: Any) -> None:
    set_scenario(replace(st.session_state["work"].scenario, **changes))


def point_at(report: BinaryReport, view: View) -> Point:
    if view == "today" and report.current:
        return report.current
    if report.has_score and isinstance(view, tuple):
        return report.problem.between(*view) if report.actions else report.at(view[0])
    if report.has_score and isinstance(view, int | float):
        return report.at(view)
    return (
        verdict.standing(report)
        or report.current
        or report.choice.best_f1
        or report.problem.flag_everything
    )


def in_view(report: BinaryReport) -> Point:
    """The one rule that all pages show: the one explored, else the recommended, else today's."""
    return point_at(report, st.session_state["work"].view)
