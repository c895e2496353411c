"""What Python sends to the live panel, and what it takes back."""

import json
from dataclasses import asdict, replace
from typing import Any

from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.evaluation import BinaryReport
from metrics_core.lazy import remembered
from metrics_core.measures import AMOUNT, cost_columns, name_of
from metrics_core.policy import Cut, Threshold
from metrics_core.present.candidates import Listed, candidates, limit_forms
from metrics_core.present.outcomes import MAIN, OUTCOMES
from metrics_core.present.words import cost_lines, job_terms, verdict
from metrics_core.scenario import OUTCOMES as CHARGEABLE
from metrics_core.scenario import Scenario, Words, limit_words
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.limits import LIMITS
from metrics_core.scenario.proposal import MOST_OWN_LINES, MOST_PROJECT_LINES, refuse_rates
from metrics_core.scenario.valid import LARGEST
from metrics_core.scenario.words import LONGEST_WORD

_LIMITS = (*LIMITS, "sure", "volume", "period", "prevalence")
_TERMS = ("words", "job", "today", "threshold", "rule")  # what else the analyst can change or undo
_IN_THE_SCRIPT = ("flagged", "caught", "Flag nothing", "Flag everything")  # a task may reword these
_MARKER = 0.123456789  # stands for the threshold in a sentence that the script completes


def _key(cell: Cell) -> str:
    return f"{cell.choice}{'p' if cell.positive else 'n'}:{cell.measure}"


def _rates(form: LinearForm | None) -> dict[str, float] | None:
    return None if form is None else {_key(cell): rate for cell, rate in form.terms.items()}


def _short(value: float) -> float:
    return int(value) if value.is_integer() else float(f"{value:.14g}")


def _texts(part: Listed, columns: tuple[int, ...]) -> list[str]:
    """Made once: encoding the rows on each release was most of a rerun's time."""
    rows = zip(part.labels, part.totals[:, columns].tolist(), strict=True)
    return [json.dumps([label, *map(_short, row)], separators=(",", ":")) for label, row in rows]


def _limit_kinds(report: BinaryReport) -> dict[str, Any]:
    """Each limit's forms and words. A budget's form follows the lines, so the script makes it."""
    kinds = {}
    for key, (inside, outside) in limit_forms(report).items():
        said = limit_words.wording(key, report.scenario, report.words, report.scope)
        forms = {
            "inside": _rates(inside),
            "outside": _rates(outside),
        }
        kind = LIMITS[key]
        facts = {"floor": kind.is_floor, "unit": kind.unit, "opposesMisses": kind.opposes_misses}
        label = limit_words.label(key, report.words, report.actions)
        kinds[key] = said._asdict() | forms | facts | {"label": label}
    return kinds


def _terms_of(scenario: Scenario) -> dict[str, Any]:
    return {key: getattr(scenario, key) for key in _TERMS} | {"words": asdict(scenario.words)}


def _around_threshold(report: BinaryReport) -> list[str]:
    """A threshold's sentence, before and after its number."""
    rule = Threshold(report.score, cut=Cut(_MARKER))
    return rule.sentence(report.words).split(rule.label, 1)


def panel_data(
    report: BinaryReport,
    *,
    analyst: bool = False,
    steps: Indices | None = None,
    estimated: bool = True,
) -> dict[str, Any]:
    """Totals under a selection of rules, with Python's own answer among them.

    Only the analyst can change the limits or the shape of a given line, and only they see F1.
    """
    scenario, words, chosen = report.scenario, report.words, verdict.standing(report)
    by_cuts = report.has_score and report.choice.kind.follows_score
    points = {
        "today": report.current,
        "best": report.recommended,
        "f1": report.choice.best_f1 if analyst and by_cuts else None,
        "capacity": report.choice.at_capacity if by_cuts else None,
        "plain": report.choice.cuts_if(sure=False) if analyst and by_cuts else None,
        "sure": report.choice.cuts_if(sure=True) if analyst and by_cuts else None,
        "none": report.problem.flag_nothing,
        "all": report.problem.flag_everything,
    }
    rules = candidates(report, points, steps)
    # What gets no action is the rest of the whole, so it need not be sent.
    sent = tuple(n for n, cell in enumerate(rules.cells) if cell.choice)
    whole = {
        _key(c): float(report.problem.flag_nothing.totals.total(c))
        for c in rules.cells
        if not c.choice
    }
    headline, outcome = verdict.recommendation(report, estimated=estimated)
    actions = scenario.actions if scenario.has_two_actions else ()
    return {
        "rows": f"[{','.join(rules.gathered(lambda part: remembered(part, _texts, sent)))}]",
        "cells": [_key(rules.cells[n]) for n in sent],
        "whole": whole,
        "choosable": rules.choosable,
        "statement": report.say(rules.statement),
        "sureOf": {
            limit.key: rules.sure_of(report.limits, limit.key).tolist()
            for limit in report.limits.each
            if limit.is_floor and (analyst or scenario.sure)
        },
        "cuts": rules.bounds if actions else None,
        "marks": rules.marks,
        "answer": {"headline": headline, "outcome": outcome},
        "rule": verdict.rule(chosen, report) if chosen else "",
        "ruleAround": _around_threshold(report) if report.has_score else None,
        "costs": [line.to_dict() for line in scenario.costs],
        "assumptions": [vars(entry).copy() for entry in scenario.assumptions],
        "actions": list(scenario.actions),
        "limits": {key: getattr(scenario, key) for key in _LIMITS},
        "terms": _terms_of(scenario),
        "plainWords": asdict(Words()),
        "amount": name_of(report.predictions, AMOUNT) if report.sweep.has_amounts else None,
        "limitKinds": report.say(_limit_kinds(report)),
        "limitsInWords": "; ".join(cost_lines.limits(scenario, words, report.scope)),
        "sure": limit_words.SURE,
        "today": report.current.policy.label if report.current else None,
        "assumed": report.baseline.reminder,
        "baseline": {key: getattr(report.baseline, key) for key in ("label", "rule", "when")},
        "withheld": bool(report.choice.obstacle),
        "analyst": analyst,
        "automates": words.automates,
        "hasScore": report.has_score,
        "hasAmounts": report.sweep.has_amounts,
        "columns": cost_columns(report.predictions) if analyst else list(scenario.columns),
        "lower": report.score.flags_low,
        "scope": report.scope,
        "unit": words.unit,
        "words": {noun: words.forms(noun) for noun in ("case", "positive", "negative", "action")},
        "subjects": {
            action: {on: cost_lines.subject(on, words, action) for on in CHARGEABLE}
            for action in ("", *scenario.actions)
        },
        "jobTemplate": job_terms.template(scenario),
        "covers": CHARGEABLE,
        "templates": verdict.templates_for(words),
        "outcomes": {
            c: {"name": report.say(o.name), "colour": o.colour} for c, o in OUTCOMES.items()
        },
        "said": {phrase: report.say(phrase) for phrase in _IN_THE_SCRIPT},
        "colour": MAIN,
        "bounds": {
            "value": LARGEST / 10,
            "name": LONGEST_NAME,
            "word": LONGEST_WORD,
            "lines": MOST_PROJECT_LINES,
            "own": MOST_OWN_LINES,
        },
    }


def with_edits(scenario: Scenario, edits: Any, *, analyst: bool = False) -> Scenario:
    """The scenario with what the panel sent, checked like any other input."""
    edits = edits if isinstance(edits, dict) else {}
    given = {
        "costs": edits.get("costs"),
        "assumptions": edits.get("assumptions", [vars(entry) for entry in scenario.assumptions]),
        "actions": edits.get("actions", scenario.actions) if analyst else scenario.actions,
    }
    for group, keys in (("limits", _LIMITS), ("terms", _TERMS)):
        if analyst and isinstance(sent := edits.get(group), dict):
            given |= {key: sent.get(key) for key in keys}
    checked = Scenario.from_dict(given)
    refuse_rates(checked, scenario)
    return replace(scenario, **{key: getattr(checked, key) for key in given})
