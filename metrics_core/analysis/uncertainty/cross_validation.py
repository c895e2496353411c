"""Repeated k-fold cross-validation for any kind of rule: fit on some rows, apply to the others.

Folds are stratified by class or, where rows are clustered, keep each cluster whole. They come from
a sorted order and a fixed seed, so the order of a file's rows changes nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.clusters import Clustering, clusterings_of
from metrics_core.analysis.ranking.ordering import Indices, canonical_order
from metrics_core.analysis.ranking.sweep import Sweep, columns_of, sweep_of
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES
from metrics_core.analysis.uncertainty.variance import (
    FEWEST_CLUSTERS,
    DesignEffect,
    largest,
    variance_of,
)
from metrics_core.lazy import remembered
from metrics_core.predictions import Floats, Predictions

N_SPLITS = 10
N_REPEATS = 5
SEED = 20_240_229
_REPEAT_UP_TO = 50_000  # cases. With more, another repeat changes next to nothing
_LONGEST_PATTERN = 200_000  # cases. A larger class repeats the folds of its first so many
# Optimism falls as n^(-2/3) in the rarer class. With this many cases it is under 1% of the cost.
_NEGLIGIBLE_FROM = 10_000

Mask = NDArray[np.bool_]
Folds = NDArray[np.int8]  # each row's test fold
Predict = Callable[[Indices], NDArray[Any]]  # a fitted rule's choices, classes or forecasts
Fit = Callable[[Predictions, Mask], Predict]  # fits a rule to the training rows


@dataclass(frozen=True, eq=False)
class CrossValidation:
    predictions: Predictions  # the file's rows, with a counted row divided among its folds
    source: Indices | slice  # the file's row behind each of them
    repeats: Sequence[Folds]


def cross_val_predict(fit: Fit, cv: CrossValidation) -> list[NDArray[Any]]:
    """For each repeat, each row's prediction by the rule that was fitted without its fold."""
    return [_out_of_fold(fit, cv.predictions, folds) for folds in cv.repeats]


def _out_of_fold(fit: Fit, predictions: Predictions, folds: Folds) -> NDArray[Any]:
    tested, predicted = [], []
    for fold in np.flatnonzero(np.bincount(folds)).tolist():
        train, test_idx = folds != fold, np.flatnonzero(folds == fold)
        tested.append(test_idx)
        predicted.append(fit(predictions, train)(test_idx))
    in_fold_order = np.concatenate(predicted)
    result = np.empty_like(in_fold_order)
    result[np.concatenate(tested)] = in_fold_order
    return result


def has_enough(sweep: Sweep) -> bool:
    """Whether each class has enough cases to cross-validate."""
    return min(sweep.positive.cases, sweep.negative.cases) >= FEWEST_CASES


def optimism_is_negligible(predictions: Predictions) -> bool:
    """Whether a two-class rule that is tuned on this file will do as well on new cases."""
    rarer = min(predictions.positives, predictions.cases - predictions.positives)
    if rarer < _NEGLIGIBLE_FROM:
        return False
    return rarer / max(1.0, effect_on_outcome(predictions).ratio) >= _NEGLIGIBLE_FROM


def effect_on_outcome(predictions: Predictions) -> DesignEffect:
    return largest([effect for _, effect in remembered(predictions, _effects_on_outcome)])


def cross_validation(
    predictions: Predictions,
    measures: Iterable[str] = (),
    *,
    also: Floats | None = None,
    once: bool = False,
) -> CrossValidation:
    """`measures` are the columns that the rule or its costs read, and `also` is any other one."""
    if also is None:
        divided, source, repeats = remembered(predictions, _split, tuple(sorted(measures)))
    else:
        divided, source, repeats = _split(predictions, tuple(sorted(measures)), also)
    return CrossValidation(divided or predictions, source, repeats[:1] if once else repeats)


def folds_by_class(predictions: Predictions) -> tuple[Sweep, list[Folds]]:
    """One repeat's folds for the positives and the negatives, each in the order of the sweep."""
    if predictions.count is None and fold_clustering(predictions) is None:
        # The folds are drawn in this order, so the rows need not be sorted again.
        sweep, rng = sweep_of(predictions), np.random.default_rng(SEED)
        sizes = len(sweep.positive), len(sweep.negative)
        return sweep, [np.resize(_pattern(rng, size), size) for size in sizes]
    cv = cross_validation(predictions)
    sweep = sweep_of(cv.predictions)
    return sweep, [cv.repeats[0][side.positions] for side in (sweep.positive, sweep.negative)]


def fold_clustering(predictions: Predictions) -> Clustering | None:
    """The clusters that folds keep whole. Days and customers cross, so it is the stronger one."""
    usable = [
        (clustering, effect)
        for clustering, effect in remembered(predictions, _effects_on_outcome)
        if clustering.size >= FEWEST_CLUSTERS
    ]
    return max(usable, key=lambda pair: pair[1].ratio)[0] if usable else None


def _effects_on_outcome(predictions: Predictions) -> list[tuple[Clustering, DesignEffect]]:
    if not clusterings_of(predictions):
        return []
    sample, actual = Sample.of(predictions), predictions.actual
    if predictions.task == "binary":
        totals = sample.take(actual).totals(1.0) + sample.take(~actual).totals(0.0)
    else:
        totals = sample.totals(actual * 1.0)
    return [
        (clustering, variance_of(replace(totals, by_cluster=(sums,))).effect)
        for clustering, sums in zip(sample.clusterings, totals.by_cluster, strict=True)
    ]


def _split(
    predictions: Predictions, measures: tuple[str, ...], also: Floats | None = None
) -> tuple[Predictions | None, Indices | slice, list[Folds]]:
    """The fields of `CrossValidation`, with None where the rows are the file's own."""
    rng, clustering = np.random.default_rng(SEED), fold_clustering(predictions)
    repeats = range(N_REPEATS if predictions.cases <= _REPEAT_UP_TO else 1)
    if clustering and (clustering.codes < clustering.size).all():
        return None, slice(None), [_cluster_folds(rng, clustering) for _ in repeats]
    strata = list(_sorted_strata(predictions, measures, also))
    if clustering:  # the rows that are in no cluster are split as usual
        pairs = ((_cluster_folds(rng, clustering), _stratified_folds(rng, strata)) for _ in repeats)
        return None, slice(None), [np.where(own < 0, usual, own) for own, usual in pairs]
    if predictions.count is None:
        return None, slice(None), [_stratified_folds(rng, strata) for _ in repeats]
    if len(repeats) == 1:
        source, count, folds = _divided_by_fold(rng, strata, predictions.count)
        return replace(predictions.take(source), count=count), source, [folds]
    written_out = [np.repeat(rows, predictions.count[rows].astype(np.intp)) for rows in strata]
    source = np.concatenate(written_out)
    each = [np.concatenate([_pattern(rng, len(rows)) for rows in written_out]) for _ in repeats]
    return replace(predictions.take(source), count=None), source, each


def _sorted_strata(
    predictions: Predictions, measures: tuple[str, ...], also: Floats | None
) -> Iterator[Indices]:
    """The rows of each of two classes, or else all rows, ordered only by what they hold."""
    main, *rivals = (
        -np.asarray(model.values if model.values.ndim == 1 else model.values.max(axis=1), float)
        for model in predictions.models
    )
    columns = columns_of(predictions, measures)
    count = columns.pop("count", None)
    ties = [column for column in (*columns.values(), *rivals, also, count) if column is not None]
    strata = [predictions.actual, ~predictions.actual] if predictions.task == "binary" else []
    if not strata:
        strata = [np.ones(predictions.rows, bool)]
        ties.insert(0, predictions.actual.astype(float))
    keys = -main if predictions.lower_is_positive else main
    for member in strata:
        rows = np.flatnonzero(member)
        yield rows[canonical_order(keys[rows], [column[rows] for column in ties])[0]]


def _pattern(rng: np.random.Generator, cases: int) -> Folds:
    """Equal folds in random order."""
    return rng.permutation((np.arange(min(cases, _LONGEST_PATTERN)) % N_SPLITS).astype(np.int8))


def _stratified_folds(rng: np.random.Generator, strata: Sequence[Indices]) -> Folds:
    folds = np.empty(sum(map(len, strata)), np.int8)
    for rows in strata:
        folds[rows] = np.resize(_pattern(rng, len(rows)), len(rows))
    return folds


def _cluster_folds(rng: np.random.Generator, clustering: Clustering) -> Folds:
    """Groups at random. Days in runs from a random start, since neighbours may be correlated.

    A row that is in no cluster gets -1.
    """
    size = clustering.size
    if clustering.is_time:
        ranks = np.roll(np.arange(size), rng.integers(size))
    else:
        ranks = rng.permutation(size)
    return np.r_[ranks * min(size, N_SPLITS) // size, -1].astype(np.int8)[clustering.codes]


def _divided_by_fold(
    rng: np.random.Generator, strata: Sequence[Indices], count: Floats
) -> tuple[Indices, Floats, Folds]:
    """The folds that counted rows would get if written out, without writing them out.

    Returns a row, a count and a fold for each fold that a row has cases in.
    """
    parts = []
    for rows in strata:
        ends = np.r_[0, np.cumsum(count[rows])].astype(np.int64)
        pattern = _pattern(rng, int(ends[-1]))
        laps, rest = np.divmod(ends, max(1, len(pattern)))
        for fold in range(N_SPLITS):
            upto = np.r_[0, np.cumsum(pattern == fold)]
            cases = np.diff(laps * upto[-1] + upto[rest])
            used = np.flatnonzero(cases)
            parts.append((rows[used], cases[used] * 1.0, np.full(len(used), fold, np.int8)))
    source, counts, folds = map(np.concatenate, zip(*parts, strict=True))
    return source, counts, folds
