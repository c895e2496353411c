"""How often `check` fails a rule, on seeded months that are healthy, or that changed in one way."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import metrics_core as mc
from benchmarks.shared import COSTS, Row
from metrics_core.decision.check import check
from metrics_core.decision.check.history import history_of
from metrics_core.decision.record import Record, make_record
from metrics_core.predictions import Model

CASES, RATE, APART = 15_000, 0.02, 2.3  # about 300 positives, and a ROC AUC of 0.948
RECORDS = 30  # for each rule


def month(
    rng: np.random.Generator,
    cases: int = CASES,
    rate: float = RATE,
    *,
    hidden: float = 0.0,
    shift: float = 0.0,
    outcomes: bool = True,
    months: int = 0,
) -> mc.Predictions:
    """True probabilities, until a share of the positives is `hidden` behind a negative's score."""
    y = rng.random(cases) < rate
    x = rng.normal(APART * (y & (rng.random(cases) >= hidden)) + shift)
    scores = 1 / (1 + (1 - RATE) / RATE * np.exp(APART**2 / 2 - APART * x))
    kept = {"decided": pd.Series(pd.Categorical(np.where(rng.normal(x) > 3, "held", "passed")))}
    if months:
        kept["day"] = pd.Series(
            np.datetime64("2030-01-01") + rng.integers(0, 30 * months, cases).astype("m8[D]")
        )
    return mc.Predictions(
        "binary",
        y & outcomes,
        (Model("score", "score", scores, True),),
        ("0", "1"),
        amount=rng.lognormal(4.5, 1.3, cases),
        kept=kept,
        columns={"date": "day"} if months else {},
        has_outcomes=outcomes,
    )


def _as_it_is(rows: mc.Predictions) -> mc.Predictions:
    return rows


def _classes(rows: mc.Predictions) -> mc.Predictions:
    return replace(rows, models=(Model("predicted", "class", rows.model.values > 0.1),))


def _decided(rows: mc.Predictions) -> mc.Predictions:
    options = {"today_column": "decided", "today_flagged": "held"}
    reading = rows.settled_reading().with_options(**options)
    return replace(rows, columns=reading.roles, reading=reading)


_TWO = [*COSTS, mc.Cost("tp", 0, 0.2), mc.Cost("fp", 0, 0.2, action="decline")]
_PLAIN, _CAPPED = mc.Scenario(COSTS), mc.Scenario(COSTS, capacity=330)
# name: (its scenario, the point to record, and how a month is read)
RULES: dict[str, tuple[mc.Scenario, str, Callable[[mc.Predictions], mc.Predictions]]] = {
    "threshold": (_PLAIN, "recommended", _as_it_is),
    "capacity": (_CAPPED, "recommended", _as_it_is),
    "capacity, record without totals": (_CAPPED, "recommended", _as_it_is),
    "budget, prevalence": (replace(_PLAIN, budget=900, prevalence=0.005), "recommended", _as_it_is),
    "recall floor": (replace(_PLAIN, min_recall=0.95, sure=False), "recommended", _as_it_is),
    "precision floor": (replace(_PLAIN, min_precision=0.3, sure=False), "recommended", _as_it_is),
    "share ceiling": (replace(_PLAIN, max_share=0.05), "recommended", _as_it_is),
    "specificity and NPV floors, no costs": (
        mc.Scenario(min_specificity=0.8, min_npv=0.996, sure=False),
        "recommended",
        _as_it_is,
    ),
    "two cuts": (
        mc.Scenario(_TWO, actions=["review", "decline"], capacity=500),
        "recommended",
        _as_it_is,
    ),
    "per case": (replace(_CAPPED, rule="per_case"), "recommended", _as_it_is),
    "predicted class": (_PLAIN, "current", _classes),
    "today's column": (_PLAIN, "current", _decided),
    "flag nothing": (_PLAIN, "problem.flag_nothing", _as_it_is),
    "flag everything": (_PLAIN, "problem.flag_everything", _as_it_is),
}
_BLIND = ("flag nothing", "flag everything")  # no change in the model matters to these

HEALTHY: dict[str, dict[str, Any]] = {
    "healthy": {},
    "healthy, ten times as large": {"cases": 10 * CASES},
}
DECAYED: dict[str, dict[str, Any]] = {
    "60% hidden, half the positives": {"hidden": 0.6, "rate": RATE / 2},
    "30% hidden": {"hidden": 0.3},
}
# For the rule with a capacity. name: (the month, and the test that it should fail, if any)
OTHERS: dict[str, tuple[dict[str, Any], str]] = {
    "healthy, a tenth as large": ({"cases": CASES // 10}, ""),
    "healthy, no outcomes": ({"outcomes": False}, ""),
    "healthy, six dated months": ({"cases": 6 * CASES, "months": 6}, ""),
    "15% hidden": ({"hidden": 0.15}, "ranking_fell"),
    "a fifth of the positives": ({"rate": RATE / 5}, "rate_changed"),
    "twice the positives": ({"rate": 2 * RATE}, "rate_changed"),
    "scores fall by 0.5": ({"shift": -0.5}, "scores_shifted"),
    "scores rise by 0.3, no outcomes": ({"shift": 0.3, "outcomes": False}, "capacity"),
}


def recorded(rng: np.random.Generator, rule: str) -> Record:
    scenario, point, read = RULES[rule]
    report = mc.evaluate(read(month(rng)), scenario)
    record = make_record(report, attrgetter(point)(report))
    if rule.endswith("without totals"):
        return record.model_copy(update={"file": record.file.model_copy(update={"totals": None})})
    return record


def failures(rule: str, months: dict[str, dict[str, Any]], records: int) -> Counter[str]:
    """For each kind of month, how many of the records it fails."""
    rng, failed = np.random.default_rng(list(rule.encode())), Counter[str]()
    for _ in range(records):
        record = recorded(rng, rule)
        for name, change in months.items():
            failed[name] += check(record, RULES[rule][2](month(rng, **change))).fails
    return failed


def _others(records: int) -> Iterator[Row]:
    rng, failed = np.random.default_rng(0), Counter[str]()
    for _ in range(records):
        record = recorded(rng, "capacity")
        for name, (change, code) in OTHERS.items():
            result = check(record, month(rng, **change))
            named = any(test.fails and test.code == code for test in result.tests)
            failed[f"{name}: {code}" if code else name] += named if code else result.fails
        for name, step in (("healthy, six kept months", 0.0), ("2% more hidden a month", 0.02)):
            kept = [check(record, month(rng, hidden=step * n)).to_keep() for n in range(1, 7)]
            history = history_of(record, kept)
            failed[f"{name}: the sixth alone"] += history.periods[-1].fails
            failed[f"{name}: drift"] += history.drift is not None
    for name, times in failed.items():
        most = 5 if name.startswith("healthy") else np.inf
        yield Row("check, capacity", name, 100 * times / records, "%", at_most=most)


def dated(records: int) -> Iterator[Row]:
    """Independent rows that have a date: allowing for clusters must cost little power."""
    rng, failed = np.random.default_rng(1), Counter[str]()
    changes = DECAYED | {name: change for name, (change, code) in OTHERS.items() if code}
    for _ in range(records):
        record = make_record(mc.evaluate(month(rng, months=1), _CAPPED))
        for name, change in {"healthy": {}, **changes}.items():
            failed[name] += check(record, month(rng, months=1, **change)).fails
    for name, times in failed.items():
        target = {"at_most": 10} if name == "healthy" else {"at_least": 90}
        yield Row("check, capacity, dated", name, 100 * times / records, "%", **target)


def run(_: Path) -> Iterator[Row]:
    """The targets are for all the rules together, since one rule has too few records to tell."""
    together, sizes = Counter[str](), Counter[str]()
    for rule in RULES:
        months = HEALTHY if rule in _BLIND else HEALTHY | DECAYED
        for name, times in failures(rule, months, RECORDS).items():
            yield Row(f"check, {rule}", name, 100 * times / RECORDS, "%")
            together[name] += times
            sizes[name] += RECORDS
    for name, times in together.items():
        target = {"at_most": 5} if name in HEALTHY else {"at_least": 90}
        yield Row("check, all rules", name, 100 * times / sizes[name], "%", **target)
    yield from _others(2 * RECORDS)
    yield from dated(2 * RECORDS)
