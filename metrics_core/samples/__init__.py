"""Files to try the product on, each with its story, nouns and costs. All are synthetic."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.resources import files
from itertools import permutations
from typing import Any

from metrics_core.samples import synthetic
from metrics_core.scenario import ClassCost, Cost, Scenario, Words
from metrics_core.scenario.starting import Answer, started
from metrics_core.scenario.starts import STARTS


@dataclass(frozen=True)
class SampleFile:
    key: str
    title: str
    story: str
    content: Callable[[], bytes]  # a CSV file
    scenario: Scenario
    options: Mapping[str, Any] = field(default_factory=dict)  # for `load`
    referral: tuple[Cost, ...] = ()  # what a person costs, once it is read for automation

    @property
    def file_name(self) -> str:
        return f"{self.key}.csv"


def _shipped(name: str) -> Callable[[], bytes]:
    return (files(__name__) / name).read_bytes


def _from_start(job: str, unit: str = "", **answers: Answer) -> Scenario:
    return started(STARTS[job], answers, Scenario(words=Words(unit=unit)), "amount")


def _misrouting(actual: str, predicted: str) -> ClassCost:
    """A transfer costs 4; a needless escalation 12; an urgent ticket left waiting 90."""
    return ClassCost(
        actual, predicted, 90 if actual == "urgent" else 12 if predicted == "urgent" else 4
    )


_ALL = (
    SampleFile(
        "fraud",
        "Card fraud",
        "Fraud is rare, a review is cheap, and a missed fraud costs its whole amount.",
        _shipped("fraud.csv"),
        Scenario(
            [Cost("flagged", 3.5, name="Review"), Cost("fn", 25, 1, name="Chargeback")],
            threshold=0.5,
            words=Words("payment", "fraud", "good customer", "review"),
        ),
        {"actual": "is_fraud", "score": "score", "amount": "amount"},
    ),
    SampleFile(
        "screening",
        "Disease screening",
        "No money: rule out safely, treat only when sure, and test those in between.",
        partial(synthetic.scored, "disease", cases=8000, centre=-4.2, spread=1.9, seed=11),
        _from_start("screening", found=0.95, spared=0.99, treat=True, sure=True),
    ),
    SampleFile(
        "spam",
        "Spam filter",
        "Spam that gets through wastes seconds, but a false alarm loses real mail, so favour "
        "precision.",
        partial(synthetic.scored, "is_spam", cases=10_000, centre=-1.6, spread=4.5, seed=12),
        Scenario(
            [Cost("fp", 15, name="Lost mail"), Cost("fn", 0.2, name="Deleting spam")],
            threshold=0.5,
            beta=0.5,
            words=Words("message", "spam message", "real message", "block", "minutes"),
        ),
    ),
    SampleFile(
        "churn",
        "Customer churn",
        "An offer keeps some of the customers who were about to leave, and there is a budget.",
        partial(
            synthetic.scored, "churned", cases=7000, centre=-2.4, spread=1.4, seed=13, worth=420
        ),
        replace(
            _from_start("retention", "€", call=4, offer=40, stays=0.3, takes=0.4, value="amount"),
            budget=20_000,
        ),
        {"amount": "amount"},
    ),
    SampleFile(
        "loans",
        "Loan approvals",
        "A scorecard against the decisions really made, with a floor on the approval rate.",
        partial(synthetic.loans, cases=9000, seed=15),
        _from_start(
            "lending", "£", lent="amount", margin=0.07, owed="amount", lost=0.6, approve=0.8
        ),
        {
            "actual": "bad",
            "score": "scorecard",
            "lower_is_positive": True,
            "amount": "amount",
            "segment": ["age_band"],
            "today_column": "decision",
            "today_flagged": "decline",
        },
    ),
    SampleFile(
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
    SampleFile(
        "tickets",
        "Support tickets",
        "Five queues. Any wrong one wastes a transfer, but an urgent ticket left waiting is dear. "
        "A person can route the doubtful ones.",
        partial(synthetic.tickets, cases=6000, seed=14),
        Scenario(
            class_costs=[_misrouting(*pair) for pair in permutations(synthetic.QUEUES, 2)],
            words=Words("ticket", unit="€"),
        ),
        {"actual": "queue", "segment": ["channel"], "date": "opened"},
        referral=(Cost("referred", 2.5, name="Triage by a person"),),
    ),
)
SAMPLES = {sample.key: sample for sample in _ALL}
