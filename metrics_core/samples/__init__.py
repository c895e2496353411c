"""Files to try the product on, each with its story, nouns and costs. All are synthetic."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from itertools import permutations
from typing import Any

from metrics_core.samples import synthetic
from metrics_core.scenario import ClassCost, Cost, Scenario, Words


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    story: str
    content: Callable[[], bytes]  # a CSV file
    scenario: Scenario
    options: Mapping[str, Any] = field(default_factory=dict)  # for `load`

    @property
    def file_name(self) -> str:
        return f"{self.key}.csv"


def _shipped(name: str) -> Callable[[], bytes]:
    return (files(__name__) / name).read_bytes


def _misrouting(actual: str, predicted: str) -> ClassCost:
    """A transfer costs 4; a needless escalation 12; an urgent ticket left waiting 90."""
    return ClassCost(
        actual, predicted, 90 if actual == "urgent" else 12 if predicted == "urgent" else 4
    )


_ALL = (
    Sample(
        "fraud",
        "Card fraud",
        "Fraud is rare, a review is cheap, and a missed fraud costs its whole amount.",
        _shipped("fraud.csv"),
        Scenario(
            [Cost("flagged", 3.5, name="Review"), Cost("fn", 25, 1, name="Chargeback")],
            words=Words("payment", "fraud", "good customer", "review"),
        ),
        {"actual": "is_fraud", "score": "score", "amount": "amount"},
    ),
    Sample(
        "screening",
        "Disease screening",
        "A missed illness is grave and a second test is not, so favour recall.",
        partial(synthetic.scored, "disease", cases=8000, centre=-4.2, spread=1.9, seed=11),
        Scenario(
            [Cost("flagged", 120, name="Second test"), Cost("fn", 20_000, name="Late treatment")],
            beta=2,
            words=Words("patient", "illness", "healthy patient", "retest", "£"),
        ),
    ),
    Sample(
        "spam",
        "Spam filter",
        "Spam that gets through wastes seconds, but a false alarm loses real mail, so favour "
        "precision.",
        partial(synthetic.scored, "is_spam", cases=10_000, centre=-1.6, spread=4.5, seed=12),
        Scenario(
            [Cost("fp", 15, name="Lost mail"), Cost("fn", 0.2, name="Deleting spam")],
            beta=0.5,
            words=Words("message", "spam message", "real message", "block", "minutes"),
        ),
    ),
    Sample(
        "churn",
        "Customer churn",
        "A call is cheap, and it keeps some of the customers who were about to leave.",
        partial(
            synthetic.scored, "churned", cases=7000, centre=-2.4, spread=1.4, seed=13, worth=420
        ),
        Scenario(
            [Cost("flagged", 8, name="Call"), Cost("tp", per_amount=-0.25, name="Revenue kept")],
            words=Words("customer", "leaver", "loyal customer", "call", "€"),
        ),
        {"amount": "amount"},
    ),
    Sample(
        "demand",
        "Demand forecast",
        "Two forecasts of a number. A lost sale costs five times as much as a unit left over.",
        _shipped("demand.csv"),
        Scenario(
            [Cost("under", 5, name="Lost sale"), Cost("over", 1, name="Unsold stock")],
            words=Words("forecast", unit="£"),
        ),
        {"actual": "actual", "predicted": ["typical", "with_big_misses"]},
    ),
    Sample(
        "tickets",
        "Support tickets",
        "Five queues. Any wrong one wastes a transfer, but an urgent ticket left waiting is dear.",
        partial(synthetic.tickets, cases=6000, seed=14),
        Scenario(
            class_costs=[_misrouting(*pair) for pair in permutations(synthetic.QUEUES, 2)],
            words=Words("ticket", unit="€"),
        ),
        {"actual": "queue", "segment": ["channel"], "date": "opened"},
    ),
)
SAMPLES = {sample.key: sample for sample in _ALL}
