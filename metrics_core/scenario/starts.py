"""The jobs that a scenario can start from: a few plain questions, and the lines that they fill."""

from dataclasses import dataclass, field
from typing import Any, Literal

from metrics_core.scenario.words import AUTOMATION, Words


@dataclass(frozen=True)
class Ask:
    key: str
    question: str  # with the singular nouns in braces
    kind: Literal["sum", "rate", "size", "tick"] = "sum"  # a size is a column, or one sum for all
    usual: float | None = None
    needed: bool = True
    assumption: str = ""  # its name, if lines share it
    hints: tuple[str, ...] = ()  # parts of the name of a column that fits
    is_amount: bool = False  # failing those, the file's amount fits
    sets: str = ""  # a field of the scenario
    ticked: Any = True  # what a tick sets it to
    rest: bool = False  # the field is the other share


@dataclass(frozen=True)
class Line:
    """A cost line whose sizes and assumptions are answers. Without them, it is left out."""

    name: str
    on: str
    sizes: tuple[str, ...] = ()
    times: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    gain: bool = False
    spend: bool = False


@dataclass(frozen=True)
class Start:
    key: str
    title: str
    asks: tuple[Ask, ...]
    lines: tuple[Line, ...] = ()
    words: Words = field(default_factory=Words)
    today: Literal["", "nothing"] = ""
    measures: tuple[str, ...] = ("recall", "precision")  # those that this job looks at first


_ALL = (
    Start(
        "fraud",
        "Catching fraud",
        (
            Ask("review", "What does one {action} cost?"),
            Ask(
                "amount", "What does a {positive} lose?", "size", hints=("amount",), is_amount=True
            ),
            Ask("fee", "Is there a fee on top?", "size", needed=False, hints=("fee", "chargeback")),
            Ask(
                "right",
                "How often is a reviewer right?",
                "rate",
                1,
                assumption="A reviewer is right",
            ),
            Ask(
                "margin",
                "What share of a refused sale is lost?",
                "rate",
                needed=False,
                assumption="Margin",
            ),
        ),
        (
            Line("Review", "flagged", ("review",)),
            Line("Fraud let through", "fn", ("amount",)),
            Line("Chargeback fee", "fn", ("fee",)),
            Line("Fraud passed by a reviewer", "tp", ("amount",), unless=("right",)),
            Line("Its chargeback fee", "tp", ("fee",), unless=("right",)),
            Line("Sale refused by a reviewer", "fp", ("amount",), ("margin",), ("right",)),
        ),
        Words("payment", "fraud", "good customer", "review"),
    ),
    Start(
        "retention",
        "Keeping customers",
        (
            Ask("call", "What does one {action} cost?"),
            Ask("offer", "What does the offer cost, if it is taken?", assumption="The offer"),
            Ask(
                "stays",
                "How often does a {positive} take it and stay?",
                "rate",
                assumption="A leaver accepts and stays",
            ),
            Ask(
                "takes",
                "How often does a {negative} take it?",
                "rate",
                assumption="A loyal customer accepts",
            ),
            Ask(
                "value",
                "What is a {case} who stays worth?",
                "size",
                hints=("value", "ltv", "clv", "revenue"),
                is_amount=True,
            ),
        ),
        (
            Line("Call", "flagged", ("call",), spend=True),
            Line("Offer to a leaver", "tp", times=("offer", "stays"), spend=True),
            Line("Offer to a loyal customer", "fp", times=("offer", "takes"), spend=True),
            Line("Value kept", "tp", ("value",), ("stays",), gain=True),
        ),
        Words("customer", "leaver", "loyal customer", "call"),
        today="nothing",
        measures=("lift", "recall", "precision"),
    ),
    Start(
        "lending",
        "Approving loans",
        (
            Ask(
                "lent",
                "How much is lent?",
                "size",
                hints=("loan", "principal", "amount"),
                is_amount=True,
            ),
            Ask(
                "margin", "What share of that does a {negative} earn?", "rate", assumption="Margin"
            ),
            Ask(
                "owed",
                "How much is owed when one goes bad?",
                "size",
                hints=("exposure", "balance", "loan"),
                is_amount=True,
            ),
            Ask("lost", "What share of that is lost?", "rate", assumption="Loss given default"),
            Ask(
                "approve",
                "What share must be approved, at least?",
                "rate",
                needed=False,
                sets="max_share",
                rest=True,
            ),
        ),
        (
            Line("Margin earned", "tn", ("lent",), ("margin",), gain=True),
            Line("Default", "fn", ("owed",), ("lost",)),
        ),
        Words("application", "bad loan", "good loan", "decline"),
        measures=("npv", "recall", "specificity"),
    ),
    Start(
        "screening",
        "Screening patients",
        (
            Ask("found", "What share of illnesses must be found?", "rate", 0.95, sets="min_recall"),
            Ask(
                "spared",
                "What share of the healthy must be spared?",
                "rate",
                needed=False,
                sets="min_specificity",
            ),
            Ask(
                "treat",
                "Treat the clearest at once, and test those in doubt",
                "tick",
                needed=False,
                sets="actions",
                ticked=("test", "treat"),
            ),
        ),
        words=Words("patient", "illness", "healthy patient", "test"),
        measures=("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative"),
    ),
    Start(
        "automate",
        "Automating answers",
        (
            Ask("referred", "What does it cost to refer one {case} to a person?", needed=False),
            Ask("wrong", "What does a wrong answer cost?", needed=False),
            Ask(
                "accuracy",
                "Or what share of the automated answers must be right?",
                "rate",
                needed=False,
                sets="min_npv",
            ),
            Ask(
                "by_hand",
                "People do it all today",
                "tick",
                needed=False,
                sets="today",
                ticked="everything",
            ),
        ),
        (Line("Referral", "flagged", ("referred",)), Line("Wrong answer", "fn", ("wrong",))),
        Words(**AUTOMATION),
        measures=("npv", "recall", "precision"),
    ),
    Start(
        "",
        "Something else",
        (
            Ask("flag", "Each {action} of a flagged {case} costs"),
            Ask("miss", "A missed {positive} costs", needed=False),
            Ask("amount", "A miss also loses", "size", needed=False, is_amount=True),
            Ask(
                "works",
                "How often does acting on a real case work?",
                "rate",
                1,
                assumption="Acting works",
            ),
        ),
        (
            Line("{Action}", "flagged", ("flag",)),
            Line("Miss", "fn", ("miss", "amount")),
            Line("Miss despite acting", "tp", ("miss", "amount"), unless=("works",)),
        ),
    ),
)
STARTS = {start.key: start for start in _ALL}
