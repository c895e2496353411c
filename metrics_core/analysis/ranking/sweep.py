"""One exact sweep over every distinct score. All counts, curves and costs are read from it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics_core.analysis.clusters import Clusterings, clusterings_of
from metrics_core.analysis.ranking import areas, arrays
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.merged import Merged
from metrics_core.analysis.ranking.ordering import Indices, on_two_cores
from metrics_core.analysis.ranking.side import Side, SideSubset
from metrics_core.decimals import shortest
from metrics_core.errors import InputError
from metrics_core.lazy import remembered
from metrics_core.measures import AMOUNT, values_of
from metrics_core.predictions import Floats, Predictions

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


def _of_sweep(_: Merged, sweep: Sweep, compute: Callable[..., T], arguments: tuple) -> T:
    return compute(sweep, *arguments)


class Sweep:
    """Every threshold's counts. Step 0 flags nothing, and each step adds one distinct score.

    >>> curve = sweep([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])
    >>> curve.roc_auc, curve.tp.tolist()
    (0.75, [0.0, 1.0, 1.0, 2.0, 2.0])
    """

    def __init__(
        self,
        rows: Merged,
        lower_is_positive: bool,
        has_amounts: bool,
        scales: tuple[float, float] = (1.0, 1.0),
        sides: tuple[Any, Any] | None = None,
    ) -> None:
        self._rows = rows
        self.positive: Side = sides[0] if sides else rows.positive
        self.negative: Side = sides[1] if sides else rows.negative
        self.lower_is_positive = lower_is_positive
        self.has_amounts = has_amounts
        self.scales = scales  # what one positive and one negative stand for

    def __repr__(self) -> str:
        return f"<Sweep of {self.positive.cases:,} positives and {self.negative.cases:,} negatives>"

    def __len__(self) -> int:
        return len(self._rows.steps[0])

    def side(self, positive: bool) -> Side:
        return self.positive if positive else self.negative

    def scale(self, positive: bool) -> float:
        return self.scales[0] if positive else self.scales[1]

    @property
    def positives(self) -> float:
        return self.positive.total * self.scales[0]

    @property
    def negatives(self) -> float:
        return self.negative.total * self.scales[1]

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    @property
    def has_both_classes(self) -> bool:
        return bool(len(self.positive) and len(self.negative))

    @property
    def merged(self) -> Merged:
        """What sweeps with the same steps share, whatever their scales."""
        return self._rows

    @property
    def corners(self) -> tuple[Indices, Indices, Indices]:
        return self._rows.corners

    def scaled(self, volume: float | None = None, prevalence: float | None = None) -> Sweep:
        """The same sweep for `volume` cases, of which the share `prevalence` is positive."""
        if volume is None and prevalence is None:
            return self
        in_file = self.positive.total + self.negative.total
        cases = in_file if volume is None else volume
        if prevalence is None:
            scales = (cases / in_file, cases / in_file)
        elif self.has_both_classes:
            scales = (
                cases * prevalence / self.positive.total,
                cases * (1 - prevalence) / self.negative.total,
            )
        else:
            raise InputError(
                "A prevalence needs cases of both classes, and the file has only one. "
                "Leave the prevalence out, or load a file with both."
            )
        return self.with_scales(scales)

    def with_scales(self, scales: tuple[float, float]) -> Sweep:
        return Sweep(self._rows, self.lower_is_positive, self.has_amounts, scales)

    def subset(self, member: NDArray[np.bool_]) -> Sweep:
        """The same steps, with the totals of only some of the file's rows. For searching."""
        sides = (SideSubset(self.positive, member), SideSubset(self.negative, member))
        return Sweep(self._rows, self.lower_is_positive, self.has_amounts, self.scales, sides)

    def remembered(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(self, *arguments)`, kept with the rows: what no cost changes is found once."""
        by = compute, self.scales, arguments
        return remembered(self._rows, _of_sweep, self, compute, arguments, by=by)

    def turned(self, value: Any) -> Any:
        """A score as a key, or a key as a score."""
        return value + 0.0 if self.lower_is_positive else 0.0 - value

    def totals(self, steps: Any = slice(None), second: Any = None) -> Ledger:
        """At some steps. The rows up to the step `second` get the second action."""
        positives, negatives = self._rows.steps
        inner = None if second is None else (positives[second], negatives[second])
        return Ledger(self, positives[steps], negatives[steps], inner)

    def at(self, threshold: Any, second: Any = None) -> Ledger:
        """The totals at any threshold, or array of them, whether or not it is a score."""

        def rows(cut: Any) -> tuple[Any, Any]:
            key = self.turned(cut)
            return (
                np.searchsorted(self.positive.keys, key, "right"),
                np.searchsorted(self.negative.keys, key, "right"),
            )

        return Ledger(self, *rows(threshold), None if second is None else rows(second))

    def counts_at(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """The positives and negatives that each threshold flags, for a chart."""
        flagged = self.at(thresholds)
        return flagged.tp, flagged.fp

    def gap(self, ledger: Ledger) -> tuple[float | None, float | None]:
        """The last score that is flagged and the first that is not, where there is one."""
        cuts = ((self.positive, ledger.positive_rows), (self.negative, ledger.negative_rows))
        last = max((side.keys[rows - 1] for side, rows in cuts if rows), default=None)
        first = min((side.keys[rows] for side, rows in cuts if rows < len(side)), default=None)
        return (
            None if last is None else float(self.turned(last)),
            None if first is None else float(self.turned(first)),
        )

    def step_at(self, totals: Ledger) -> int:
        """The step that flags the same cases as these totals."""
        rows = (totals.positive_rows, totals.negative_rows)
        # Both columns only rise, so the first step that has reached both is the one.
        return max(
            int(np.searchsorted(column, column.dtype.type(flagged)))
            for column, flagged in zip(self._rows.steps, rows, strict=True)
        )

    def last_key(self, steps: Any) -> Any:
        """The key of the last case flagged at each step; minus infinity at step 0."""
        totals = self.totals(steps)
        last: Any = -np.inf
        for side, rows in (
            (self.positive, totals.positive_rows),
            (self.negative, totals.negative_rows),
        ):
            if len(side):
                last = np.maximum(last, np.where(rows > 0, side.keys[rows - 1], -np.inf))
        return last

    def written(self, steps: ArrayLike) -> list[float | None]:
        """Each step's threshold as the shortest decimal that flags the same cases."""
        steps, final = np.asarray(steps), len(self) - 1
        lasts, nexts = self.last_key(steps), self.last_key(np.minimum(steps + 1, final))
        return [
            None if step == 0 else self.turned(last if step == final else shortest(last, following))
            for step, last, following in zip(
                steps.tolist(), lasts.tolist(), nexts.tolist(), strict=True
            )
        ]

    @property
    def roc_auc(self) -> float | None:
        """The chance that a positive outranks a negative. A tie counts as half."""
        return remembered(self._rows, areas.roc_auc) if self.has_both_classes else None

    @property
    def average_precision(self) -> float | None:
        """The precision at each gain in recall, weighted by that gain."""
        if not len(self.positive):
            return None
        return remembered(self._rows, areas.average_precision, self.scales)

    # Whole columns, for notebooks. The product itself reads only the steps that it needs.

    @property
    def thresholds(self) -> Floats:
        """Each step's last flagged score; infinite at step 0."""
        return self.turned(self.last_key(slice(None)))

    @property
    def tp(self) -> Floats:
        return self.totals().tp

    @property
    def fp(self) -> Floats:
        return self.totals().fp

    @property
    def fn(self) -> Floats:
        return self.totals().fn

    @property
    def tn(self) -> Floats:
        return self.totals().tn

    def to_frame(self) -> pd.DataFrame:
        """One row for each threshold: its counts, precision and recall."""
        import pandas as pd

        counts = {name: getattr(self, name) for name in ("tp", "fp", "fn", "tn")}
        frame = pd.DataFrame({"threshold": self.thresholds, **counts})
        frame["flagged"] = frame.tp + frame.fp
        frame["precision"] = frame.tp / frame.flagged
        frame["recall"] = frame.tp / (frame.tp + frame.fn)
        if self.has_amounts:
            frame["amount_caught"] = self.totals().amount("tp")
        return frame


def sweep(
    y: ArrayLike,
    scores: ArrayLike,
    *,
    amount: ArrayLike | None = None,
    count: ArrayLike | None = None,
    weight: ArrayLike | None = None,
    positive: object = None,
    lower_is_positive: bool = False,
) -> Sweep:
    """Sweep arrays. `y` holds booleans or two numbers, or any labels if `positive` names one.

    >>> curve = sweep(["bad", "good", "bad"], [0.9, 0.6, 0.4], positive="bad", weight=[3, 1, 1])
    >>> curve.roc_auc, float(curve.at(0.5).tp)
    (0.75, 3.0)
    """
    actual = arrays.outcomes(y, positive)
    values = arrays.numbers(scores, "scores", len(actual))
    given = {"weight": weight, "amount": amount, "count": count}
    columns = {
        name: arrays.numbers(column, name, len(actual))
        for name, column in given.items()
        if column is not None
    }
    if (used := arrays.carrying_mass(columns)) is not None:
        actual, values = actual[used], values[used]
        columns = {name: column[used] for name, column in columns.items()}
    # The caller may go on to change its arrays. Columns are sorted only when they are needed, so
    # they are copied now. Scores alone are sorted at once, into arrays of the sweep's own.
    if columns:
        copies = {name: column.copy() for name, column in columns.items()}
        return swept(actual.copy(), values.copy(), lower_is_positive, copies)
    curve = swept(actual, values, lower_is_positive, {})
    curve.positive.release_inputs()
    curve.negative.release_inputs()
    return curve


def swept(
    actual: Any,
    scores: Floats,
    lower: bool,
    columns: dict[str, Floats],
    clusterings: Clusterings = (),
) -> Sweep:
    """Of arrays that are already checked, and that will not change."""
    side = partial(
        Side, scores=scores, lower_is_positive=lower, columns=columns, clusterings=clusterings
    )
    sides = on_two_cores(side, (actual, ~actual), len(actual))
    return Sweep(Merged(*sides), lower, AMOUNT in columns)


def sweep_with(
    predictions: Predictions,
    columns: Mapping[str, Floats],
    scores: Any = None,
    rows: Indices | slice = slice(None),
    clustered: bool = True,
) -> Sweep:
    """Of the main model or, given `scores`, of those from high to low. `columns` break ties."""
    model = predictions.model
    lower = scores is None and predictions.lower_is_positive and model.kind == "score"
    return swept(
        predictions.actual[rows],
        np.asarray((model.values if scores is None else scores)[rows], float),
        lower,
        {name: column[rows] for name, column in columns.items()},
        tuple(clustering.take(rows) for clustering in clusterings_of(predictions) if clustered),
    )


def columns_of(predictions: Predictions, measures: Iterable[str] = ()) -> dict[str, Floats]:
    """What a sweep adds up, in the order in which they break ties."""
    named = {measure: values_of(predictions, measure) for measure in measures}
    given = {"weight": predictions.weight, AMOUNT: predictions.amount, **named}
    return {k: v for k, v in (given | {"count": predictions.count}).items() if v is not None}


def sweep_of(predictions: Predictions, measures: Iterable[str] = ()) -> Sweep:
    """The sweep of a binary model, made once and kept for as long as its predictions are."""
    columns = columns_of(predictions, sorted(measures))
    return remembered(predictions, sweep_with, columns, by=tuple(columns))
