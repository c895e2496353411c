"""Every way in which a score can come from a file, and every kind of rule on each.

The tests and the Spark benchmark share these.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np
import pyarrow as pa
from pyarrow import parquet

import metrics_core as mc

SIZE = 200
_RNG = np.random.default_rng(6)
# Two decimals, so that cuts fall on scores, where 32 bits, 1 - x and x / 100 each go wrong.
P = np.round(_RNG.beta(1.1, 1.8, SIZE), 2)
P[4:8] = 0, 1, 0.02, 0.81
Y = _RNG.random(SIZE) < P
AMOUNT = np.round(_RNG.lognormal(2.5, 1, SIZE), 2)
FEE = _RNG.integers(1, 30, SIZE)
# Labels that differ only by an accent, or that hold what ends a string.
DECIDED = _RNG.choice(["Révisé", "RÉVISÉ ", "revise", "it's \\ out", "fine"], SIZE)
ACTIONS = ("révisé", "it's \\ out")
WORDS = np.where(Y, "yes", "no")
Q = np.round(1 - P, 2)
LOGITS = np.round(_RNG.normal(0, 3, SIZE), 3)
ODD = [np.nan, np.inf, -np.inf, None]


def exactly(value):
    """A cell as the decimal that a person reads in it."""
    return Decimal(str(value))


def _decimals(values, places):
    return pa.array([Decimal(f"{v:.{places}f}") for v in values], pa.decimal128(9, places))


@dataclass
class Way:
    columns: dict
    options: dict = field(default_factory=dict)
    origin: dict = field(default_factory=dict)  # what the reader must make of it
    number: Callable = lambda row: exactly(row["s"])  # what a sentence calls the score
    unwritten: tuple = ()  # the dialects that must refuse
    amount: object = None

    def table(self):
        amount = AMOUNT if self.amount is None else self.amount
        shared = {"n": np.arange(SIZE), "y": WORDS, "amount": amount, "fee": FEE.astype(np.int16)}
        return pa.table({**shared, "decided": DECIDED, "part": FEE % 3, **self.columns})

    def load(self, folder, **more):
        parquet.write_table(self.table(), folder / "cases.parquet")
        options = {"actual": "y", "positive": "yes", "score": "s", "amount": "amount", "id": "n"}
        options |= {"keep": ["fee"], "segment": ["part"], **self.options, **more}
        predictions = mc.load(folder / "cases.parquet", **options)
        assert {key: getattr(predictions.model.origin, key) for key in self.origin} == self.origin
        return predictions


def _pairs(p, q, n):
    return [{"label": "no", "prob": q}, {"label": "yes", "prob": p}][:: 1 if n % 2 else -1]


def _lists(make, number, origin, unwritten=(), **options):
    cells = [None, *map(make, P[1:].tolist(), Q[1:].tolist(), range(SIZE))]
    return Way({"s": cells}, options, origin, lambda row: exactly(number[row["n"]]), unwritten)


def _confident(row, whole=1):
    return exactly(row["s"]) if row["said"] == "yes" else whole - exactly(row["s"])


def _named(name):
    return Way({name: P}, {"score": name}, {"column": name}, lambda row: exactly(row[name]))


def _classes(positive, negative, kind=None):
    said = [positive[n % len(positive)] if p >= 0.5 else negative for n, p in enumerate(P)]
    columns = {"y": np.where(Y, positive[0], negative), "s": pa.array([None, *said[1:]], kind)}
    return Way(columns, {"score": "", "predicted": "s", "positive": str(positive[0])})


_PERCENT, _LOW = {"score_is": "percent"}, {"lower_is_positive": True}
_SAID = {"said": np.where(P >= 0.5, "yes", "no")}
_CONFIDENCE = {"predicted": "said", "score_is": "confidence"}
_OTHER = {"score": "prob_no"}, {"complement": True}, lambda row: exactly(row["prob_no"])
_NO_ARRAYS = ("mysql", "sqlite", "sqlserver", "oracle")
_ALL = ("postgres", "duckdb", "spark", "bigquery", "snowflake", *_NO_ARRAYS)
_LOGITS = np.column_stack([LOGITS, np.round(LOGITS + 6 * P - 3 + np.arange(SIZE) / 1e3, 3)])

WAYS = {
    "plain": Way({"s": P}),
    "32 bits": Way({"s": P.astype(np.float32)}, amount=AMOUNT.astype(np.float32)),
    "decimals": Way({"s": _decimals(P, 2)}, amount=_decimals(AMOUNT, 2)),
    "every digit": Way({"s": P**7 / 3}),
    "margins": Way({"s": np.round(P * 9 - 5, 2)}),
    "a scorecard": Way({"s": np.rint(850 - 500 * P).astype(np.int16)}, _LOW),
    "low probabilities": Way({"s": Q}, _LOW),
    "whole percentages": Way({"s": np.rint(P * 100).astype(int)}, _PERCENT, {"divisor": 100}),
    "percentages in 32 bits": Way({"s": (P * 90).round(1).astype(np.float32)}, _PERCENT),
    "the other class": Way({"prob_no": Q}, *_OTHER),
    "the other class in 32 bits": Way({"prob_no": Q.astype(np.float32)}, *_OTHER),
    "the other class in percent": Way(
        {"prob_no": _decimals(100 - P * 90, 1)}, _OTHER[0] | _PERCENT, *_OTHER[1:]
    ),
    "confidence": Way(
        {"s": np.maximum(P, Q), **_SAID}, _CONFIDENCE, {"predicted_column": "said"}, _confident
    ),
    "confidence in 32 bits": Way(
        {"s": np.maximum(P, Q).astype(np.float32), **_SAID}, _CONFIDENCE, {}, _confident
    ),
    "two logits": Way(
        {"logit_no": _LOGITS[:, 0], "logit_yes": _LOGITS[:, 1]},
        {"score": None},
        {"minus": "logit_no"},
        lambda row: exactly(row["logit_yes"]) - exactly(row["logit_no"]),
    ),
    "two short logits in 32 bits": Way(
        dict(zip(("logit_no", "logit_yes"), _LOGITS.T.round(1).astype(np.float32), strict=True)),
        {"score": None},
        {"minus": "logit_no"},
        lambda row: exactly(row["logit_yes"]) - exactly(row["logit_no"]),
    ),
    "two logits in a list": Way(
        {"s": _LOGITS.tolist()},
        {},
        {"minus": "s", "minus_element": 0},
        lambda row: exactly(row["s"][1]) - exactly(row["s"][0]),
        _NO_ARRAYS,
    ),
    "an array": _lists(lambda p, q, n: [q, p], P, {"element": 1, "cell": "array"}, _NO_ARRAYS),
    "a JSON array": _lists(lambda p, q, n: json.dumps([q, p]), P, {"element": 1, "cell": "json"}),
    "a JSON object": _lists(
        lambda p, q, n: json.dumps({"yes": p, "no": q}), P, {"element": "yes", "cell": "json"}
    ),
    "an array of records": _lists(
        _pairs, P, {"entry": ("label", "prob")}, ("snowflake", *_NO_ARRAYS)
    ),
    "records in JSON": _lists(
        lambda *cell: json.dumps(_pairs(*cell)),
        P,
        {"entry": ("label", "prob"), "cell": "json"},
        ("mysql", "bigquery", "snowflake", "sqlserver", "oracle"),
    ),
    "NumPy's print": _lists(lambda p, q, n: f"[{q} {p}]", P, {"cell": "other"}, _ALL),
    "Python's print": _lists(lambda *cell: str(_pairs(*cell)), P, {"cell": "other"}, _ALL),
    "Spark's vector": _lists(lambda p, q, n: {"type": 1, "values": [q, p]}, P, {}, _ALL),
    "classes in another list": Way(
        {
            "scores": [[e["prob"] for e in _pairs(P[n], Q[n], n)] for n in range(SIZE)],
            "classes": [[e["label"] for e in _pairs(P[n], Q[n], n)] for n in range(SIZE)],
        },
        {"score": "scores"},
        {"labels_in": "classes"},
        lambda row: exactly(P[row["n"]]),
        _ALL,
    ),
    "gaps": Way({"s": [*ODD, *P[4:]]}),
    "gaps, and low scores flag": Way({"s": [*ODD, *Q[4:]]}, _LOW),
    "codes for no score": Way(
        {"s": np.r_[9999, -1, 99.9, 99.9, P[4:]].astype(np.float32)}, {"no_score": [9999, -1, 99.9]}
    ),
    "missing amounts": Way({"s": P}, {"missing_amount": "median"}, amount=[*ODD, *AMOUNT[4:]]),
    "a name with quotes": replace(
        _named('a"`; DROP TABLE t; --'), unwritten=("bigquery", "oracle")
    ),
    "a name with signs": replace(_named("it's \\ ]{0} %s größe 分"), unwritten=("bigquery",)),
    "a name that is a keyword": _named("select"),
    "a name that is a value": _named("current_user"),
    "classes as numbers": _classes([1], 0),
    "classes as floats": _classes([1.0], 0.0),
    "classes as decimals": _classes([Decimal("1.00")], Decimal("0.00"), pa.decimal128(5, 2)),
    "classes as booleans": _classes([True], False),
    "classes in any case": _classes(["Fraud", "FRAUD", " fraud"], "ok"),
    "classes with accents": _classes(["Überfällig"], "uberfallig"),
    "classes in other alphabets": _classes(["İPTAL ΟΔΟΣ"], "tamam"),
    "classes with signs": _classes(["O'Neil\\"], "O'Neil"),
}

ONE = mc.Scenario([mc.Cost("flagged", 3.5), mc.Cost("fn", 2, 0.5)])
_FEES = [mc.Cost("flagged", 6), mc.Cost("fn", 0, 0.5), mc.Cost("fn", 0, 0.3, column="fee")]
TWO = mc.Scenario(
    [
        mc.Cost("flagged", 3),
        mc.Cost("tp", 0, 0.2),
        mc.Cost("fp", 2, 0.9, action=ACTIONS[1]),
        mc.Cost("fn", 0, 0.8),
        mc.Cost("fn", 0, 0.25, column="fee"),
    ],
    actions=ACTIONS,
)


def rules_on(way, folder):
    """Reports, each with a point of its own: every kind of rule that the file can have."""
    predictions = way.load(folder)
    one = mc.evaluate(predictions, ONE)
    yield from (
        (one, point)
        for point in (one.problem.flag_nothing, one.problem.flag_everything, one.current)
    )
    if not one.has_score:
        return
    scores = np.unique(predictions.model.values)
    yield from ((one, one.problem.point(step)) for step in range(2, len(scores), len(scores) // 5))
    if one.problem.has_probabilities:  # thresholds that someone typed, and that cases sit on
        yield from ((one, one.at(threshold)) for threshold in (0.02, 0.81))
    limited = mc.evaluate(predictions, replace(TWO, capacity=50))
    yield limited, limited.best
    two = mc.evaluate(predictions, TWO)  # a rule that breaks a limit cannot be recorded
    yield from ((two, point) for point in (two.problem.flag_everything, two.problem.flag_nothing))
    yield two, two.problem.between(None, two.problem.point(9).threshold)
    for scenario in (
        replace(ONE, prevalence=0.2),
        mc.Scenario(_FEES, budget=200),
        replace(TWO, capacity=30),
    ):
        report = mc.evaluate(predictions, replace(scenario, rule="per_case"))
        assert report.recommended.rule == "per_case"
        yield report, report.recommended
    if way is WAYS["plain"]:
        decided = way.load(
            folder, today_column="decided", today_flagged="Révisé", today_means=["*=none"]
        )
        for scenario in (ONE, TWO):
            report = mc.evaluate(decided, scenario)
            yield report, report.current
        report = mc.evaluate(predictions, replace(ONE, capacity=0))
        yield report, report.choice.per_case.on_raw_scores


def counted(report, point):
    """What the rule does to each row of the file, by `n`: 0 for nothing, or an action's number."""
    choices = np.zeros(SIZE, int)
    choices[report.predictions.kept["n"].to_numpy().astype(int)] = point.policy.choices(
        report.predictions
    )
    return choices


def query_of(policy, dialect):
    """A query for each row's action, and the values that stand for 0, 1 and 2."""
    sql = policy.sql(dialect)
    if policy.actions:
        return sql, ["none", *policy.actions]
    return f"CASE WHEN {sql} THEN 1 ELSE 0 END", [0, 1]
