"""Results that no scenario changes, kept for as long as their predictions are."""

from collections.abc import Callable, Hashable
from typing import TypeVar
from weakref import WeakKeyDictionary

from metrics_core.lazy import Memory
from metrics_core.predictions import Predictions

T = TypeVar("T")

_KEPT: WeakKeyDictionary[Predictions, Memory] = WeakKeyDictionary()


def kept(predictions: Predictions, compute: Callable[..., T], *arguments: Hashable) -> T:
    """`compute(predictions, *arguments)`, once. The result must not refer to the predictions."""
    memory = _KEPT.setdefault(predictions, Memory(64))
    return memory.get((compute, arguments), lambda: compute(predictions, *arguments))
