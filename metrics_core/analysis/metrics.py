"""The measures of one confusion matrix. Each knows its names, formula, meaning and baseline."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Counts(NamedTuple):
    tp: float
    fp: float
    fn: float
    tn: float
    beta: float = 1.0


def divide(above: float, below: float) -> float | None:
    """A ratio with nothing below the line is undefined, never zero."""
    return above / below if below else None


def _fbeta(c: Counts) -> float | None:
    reward = (1 + c.beta**2) * c.tp
    return divide(reward, reward + c.beta**2 * c.fn + c.fp)


def _balanced_accuracy(c: Counts) -> float | None:
    recall, specificity = divide(c.tp, c.tp + c.fn), divide(c.tn, c.tn + c.fp)
    return None if recall is None or specificity is None else (recall + specificity) / 2


def _mcc(c: Counts) -> float | None:
    margins = (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)
    return divide(c.tp * c.tn - c.fp * c.fn, math.sqrt(margins))


def _at_random(c: Counts, share: float) -> Counts:
    positives, negatives = c.tp + c.fn, c.fp + c.tn
    tp, fp = share * positives, share * negatives
    return Counts(tp, fp, positives - tp, negatives - fp, c.beta)


class Chance(NamedTuple):
    """A way of flagging that needs no model, and the counts that it gives on the same cases."""

    name: str
    counts: Callable[[Counts], Counts]


_GUESSING = Chance("guessing", lambda c: _at_random(c, 0.5))
_RANDOM = _GUESSING._replace(name="flagging at random")
_AS_MANY = Chance(
    "flagging as many at random",
    lambda c: _at_random(c, (c.tp + c.fp) / (c.tp + c.fp + c.fn + c.tn)),
)
_EVERYTHING = Chance("flagging everything", lambda c: _at_random(c, 1))
_COMMONER = Chance(
    "always the commoner answer", lambda c: _at_random(c, 1 if c.tp + c.fn > c.fp + c.tn else 0)
)


@dataclass(frozen=True)
class Metric:
    name: str
    compute: Callable[[Counts], float | None]
    formula: str  # with {tp}, {fp}, {fn}, {tn} and {beta} to fill in
    undefined: str  # why it can have no value
    meaning: str  # with the user's nouns to fill in
    baseline: Chance = _GUESSING
    is_share: bool = True  # shown as a percentage
    also: tuple[str, ...] = ()  # its other names
    clinical: str = ""  # the name that clinicians know, if it is another
    counted: str = ""  # its meaning in one rule's counts, where that is clearer


METRICS = {
    "precision": Metric(
        "Precision",
        lambda c: divide(c.tp, c.tp + c.fp),
        "{tp} ÷ ({tp} + {fp})",
        "nothing is flagged",
        "The share of flagged {cases} that are {positives}.",
        _RANDOM,
        also=("positive predictive value", "hit rate"),
        clinical="PPV",
        counted="Of {flagged} flagged, {tp} are {positives}.",
    ),
    "recall": Metric(
        "Recall",
        lambda c: divide(c.tp, c.tp + c.fn),
        "{tp} ÷ ({tp} + {fn})",
        "the file has no positive case",
        "The share of {positives} that are caught.",
        _AS_MANY,
        also=("true positive rate", "cumulative gain", "capture rate"),
        clinical="Sensitivity",
        counted="Of {real} {positives}, {tp} are caught.",
    ),
    "specificity": Metric(
        "Specificity",
        lambda c: divide(c.tn, c.tn + c.fp),
        "{tn} ÷ ({tn} + {fp})",
        "the file has no negative case",
        "The share of {negatives} that are left alone.",
        _AS_MANY,
        also=("true negative rate",),
        counted="Of {others} {negatives}, {tn} are left alone.",
    ),
    "accuracy": Metric(
        "Accuracy",
        lambda c: divide(c.tp + c.tn, c.tp + c.fp + c.fn + c.tn),
        "({tp} + {tn}) ÷ ({tp} + {fp} + {fn} + {tn})",
        "there are no cases",
        "The share of all {cases} that get the right answer.",
        _COMMONER,
    ),
    "balanced_accuracy": Metric(
        "Balanced accuracy",
        _balanced_accuracy,
        "({tp} ÷ ({tp} + {fn}) + {tn} ÷ ({tn} + {fp})) ÷ 2",
        "the file has only one class",
        "The mean of recall and specificity.",
    ),
    "f1": Metric(
        "F1",
        lambda c: _fbeta(c._replace(beta=1.0)),
        "2 × {tp} ÷ (2 × {tp} + {fn} + {fp})",
        "nothing is positive and nothing is flagged",
        "Precision and recall in one number, weighed equally.",
        _EVERYTHING,
        is_share=False,
        also=("Dice coefficient",),
    ),
    "fbeta": Metric(
        "F-beta",
        _fbeta,
        "(1 + {beta}²) × {tp} ÷ ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
        "nothing is positive and nothing is flagged",
        "Precision and recall in one number, weighed {weighed}.",
        _EVERYTHING,
        is_share=False,
    ),
    "mcc": Metric(
        "MCC",
        _mcc,
        "({tp} × {tn} − {fp} × {fn}) ÷ "
        "√(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))",
        "a row or column of the matrix is empty",
        "How closely flags follow the truth, from −1 to 1.",
        is_share=False,
        also=("Matthews correlation", "phi"),
    ),
    "npv": Metric(
        "NPV",
        lambda c: divide(c.tn, c.tn + c.fn),
        "{tn} ÷ ({tn} + {fn})",
        "everything is flagged",
        "The share of {cases} not flagged that are {negatives}.",
        _RANDOM,
        also=("negative predictive value",),
        counted="Of {passed} not flagged, {tn} are {negatives}.",
    ),
    "lift": Metric(
        "Lift",
        lambda c: divide(c.tp * (c.tp + c.fp + c.fn + c.tn), (c.tp + c.fp) * (c.tp + c.fn)),
        "({tp} ÷ ({tp} + {fp})) ÷ (({tp} + {fn}) ÷ ({tp} + {fp} + {fn} + {tn}))",
        "nothing is flagged, or nothing is positive",
        "How many times as common {positives} are among the flagged as among all {cases}.",
        is_share=False,
        also=("cumulative lift",),
    ),
    "lr_positive": Metric(
        "Positive likelihood ratio",
        lambda c: divide(c.tp * (c.fp + c.tn), (c.tp + c.fn) * c.fp),
        "({tp} ÷ ({tp} + {fn})) ÷ ({fp} ÷ ({fp} + {tn}))",
        "there is no false alarm, or nothing is positive",
        "How many times as often {positives} are flagged as {negatives} are.",
        is_share=False,
        clinical="LR+",
    ),
    "lr_negative": Metric(
        "Negative likelihood ratio",
        lambda c: divide(c.fn * (c.fp + c.tn), (c.tp + c.fn) * c.tn),
        "({fn} ÷ ({tp} + {fn})) ÷ ({tn} ÷ ({fp} + {tn}))",
        "no negative case is left alone, or nothing is positive",
        "How many times as often {positives} go unflagged as {negatives} do. Lower is better.",
        is_share=False,
        clinical="LR−",
    ),
}
