"""The measures of one confusion matrix. Each knows its name, its formula and its baseline."""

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


@dataclass(frozen=True)
class Metric:
    name: str
    compute: Callable[[Counts], float | None]
    formula: str  # with {tp}, {fp}, {fn}, {tn} and {beta} to fill in
    undefined: str  # why it can have no value
    is_share: bool = True  # shown as a percentage


METRICS = {
    "precision": Metric(
        "Precision",
        lambda c: divide(c.tp, c.tp + c.fp),
        "{tp} ÷ ({tp} + {fp})",
        "nothing is flagged",
    ),
    "recall": Metric(
        "Recall",
        lambda c: divide(c.tp, c.tp + c.fn),
        "{tp} ÷ ({tp} + {fn})",
        "the file has no positive case",
    ),
    "specificity": Metric(
        "Specificity",
        lambda c: divide(c.tn, c.tn + c.fp),
        "{tn} ÷ ({tn} + {fp})",
        "the file has no negative case",
    ),
    "accuracy": Metric(
        "Accuracy",
        lambda c: divide(c.tp + c.tn, c.tp + c.fp + c.fn + c.tn),
        "({tp} + {tn}) ÷ ({tp} + {fp} + {fn} + {tn})",
        "there are no cases",
    ),
    "balanced_accuracy": Metric(
        "Balanced accuracy",
        _balanced_accuracy,
        "({tp} ÷ ({tp} + {fn}) + {tn} ÷ ({tn} + {fp})) ÷ 2",
        "the file has only one class",
    ),
    "f1": Metric(
        "F1",
        lambda c: _fbeta(c._replace(beta=1.0)),
        "2 × {tp} ÷ (2 × {tp} + {fn} + {fp})",
        "nothing is positive and nothing is flagged",
        is_share=False,
    ),
    "fbeta": Metric(
        "F-beta",
        _fbeta,
        "(1 + {beta}²) × {tp} ÷ ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
        "nothing is positive and nothing is flagged",
        is_share=False,
    ),
    "mcc": Metric(
        "MCC",
        _mcc,
        "({tp} × {tn} − {fp} × {fn}) ÷ "
        "√(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))",
        "a row or column of the matrix is empty",
        is_share=False,
    ),
}
