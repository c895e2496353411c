"""What the file itself says about a guess."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import Question
from metrics_core.ingest.cells.labels import Labels
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.profile import Profile
from metrics_core.predictions import Floats

BEYOND_CHANCE = 3.0  # standard errors
SUSPECT = 2.0
_ROWS = 20_000


def some_rows(frame: Frame) -> NDArray[np.intp]:
    """Enough of the rows in use to judge by, from all over."""
    size = len(frame.used)
    rows = np.arange(size) if size <= _ROWS else np.random.default_rng(0).integers(0, size, _ROWS)
    return rows[frame.used[rows]]


def link(one: NDArray[Any], other: NDArray[Any]) -> float:
    """Their rank correlation, in standard errors from none."""
    known, ranks = np.isfinite(one) & np.isfinite(other), []
    for values in (one[known], other[known]):
        _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return 0.0
        ranks.append((np.cumsum(sizes) - sizes / 2)[places])
    return float(np.corrcoef(ranks[0], ranks[1])[0, 1] * np.sqrt(known.sum() - 1))


def paired(frame: Frame, *names: str) -> list[Floats]:
    """Columns' samples where all are known; two classes are 0 and 1. Two files give none."""

    def numbers(seen: Profile) -> Floats:
        if not seen.is_two_way:
            return seen.numbers.values
        codes = seen.labels.codes
        sizes = np.bincount(codes[codes >= 0])
        return np.where((codes < 0) & (len(sizes) > 1), np.nan, codes == sizes.argmax())

    if len({frame.columns.places[name].part for name in names}) > 1:
        return [np.empty(0) for _ in names]
    columns = np.array([numbers(frame.profile(name)) for name in names])
    return list(columns[:, (np.abs(columns) < 1e150).all(axis=0)])


def strength(frame: Frame, one: str, other: str) -> float:
    """How closely two columns go together, either way round."""
    return abs(link(*paired(frame, one, other)))


def fit_differs(frame: Frame, model: str, actual: str, flag: str) -> bool:
    """Whether the model fits the rows on one side of a flag better, beyond chance."""
    said, truth, side = paired(frame, model, actual, flag)
    sizes = np.bincount(side.astype(int), minlength=2) - 1
    if sizes.min() < 10:
        return False
    fits = [link(said[side == n], truth[side == n]) / np.sqrt(sizes[n]) for n in (0, 1)]
    return bool(np.ptp(fits) > BEYOND_CHANCE * np.sqrt((1 / sizes).sum()))


def cross_table(one: Labels, other: Labels, rows: NDArray[Any]) -> NDArray[np.intp]:
    """How many of the rows have each pair of labels. None of them may lack one."""
    shape = len(one.names), len(other.names)
    pairs = one.codes[rows].astype(np.int64) * shape[1] + other.codes[rows]
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def best_order(slots: Sequence[Floats], classes: NDArray[Any]) -> tuple[list[int], Floats]:
    """The class that each slot goes with, and the link of each slot with each class."""
    size, known = len(slots), classes >= 0
    codes, sizes = classes[known], np.bincount(classes[known], minlength=len(slots))
    links = np.zeros((size, size))
    for place, slot in enumerate(slots):
        values = np.nan_to_num(slot[known]).clip(-1e6, 1e6)
        if len(values) and values.std():
            sums = np.bincount(codes, (values - values.mean()) / values.std(), size)
            links[place] = sums / np.sqrt(np.maximum(sizes * (1 - sizes / len(codes)), 1e-9))
    left, order = links + 1e-9 * np.eye(size), [0] * size
    for _ in range(size):
        place, order[place] = divmod(int(left.argmax()), size)
        left[place, :] = left[:, order[place]] = -np.inf
    return order, links


def order_text(order: Sequence[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(order)
    return line.getvalue()


def given_order(frame: Frame, truth: Labels, size: int) -> list[str] | None:
    """`class_order`, if it names every class once. It may name some that never occur."""
    line = " ".join((frame.options.class_order or "")[:100_000].splitlines())
    typed = next(csv.reader([line], skipinitialspace=True), [])
    order = [label if (code := truth.find(label)) is None else truth.names[code] for label in typed]
    return (
        order if len(set(order)) == len(order) == size and set(truth.names) <= set(order) else None
    )


def ask_for_order(frame: Frame, question: str, *orders: Sequence[str]) -> Question:
    if frame.options.class_order:
        question = f"The order that was given does not name each class once. {question}"
    return Question(
        f"{question} The first one offered agrees best with the outcomes.",
        "class_order",
        list(dict.fromkeys(map(order_text, orders))),
    )
