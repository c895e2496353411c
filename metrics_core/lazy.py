"""Computing a thing once, on first use, however many visitors ask at the same time.

What belongs to an object is kept on it, by `lazy` or `remembered`, and goes when it does. What
belongs to none is cached by a decorator on its function: functools' or, where callers must wait
for one another or an entry must be dropped, cachetools'.
"""

from collections.abc import Callable, Hashable
from threading import Condition, Lock
from typing import Any, Generic, TypeVar

from cachetools import LRUCache, cached

T = TypeVar("T")


class lazy(Generic[T]):
    """Like functools.cached_property, with one lock for each instance and attribute.

    That one shares a lock between all instances on Python 3.11, so that one slow report would
    stall the rest, and has none from 3.12, so that twenty visitors would each sort the same rows.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        values = vars(instance)
        try:
            with values.setdefault(f"_{self._name}_lock", Lock()):
                if self._name not in values:
                    values[self._name] = self._compute(instance)
        finally:
            values.pop(f"_{self._name}_lock", None)  # a lock cannot be pickled
        return values[self._name]


class _Results:
    """One owner's latest results. A pickled owner leaves them behind."""

    def __init__(self) -> None:
        once = cached(LRUCache(64), key=lambda key, _: key, condition=Condition())
        self.get = once(lambda _, compute: compute())

    def __reduce__(self) -> tuple[Any, ...]:
        return _Results, ()


def remembered(owner: Any, compute: Callable[..., T], *arguments: Any, by: Hashable = None) -> T:
    """`compute(owner, *arguments)`, once, and kept for as long as the owner is.

    Results are told apart by the arguments or, if that is given, `by` all that they depend on. A
    result that refers to its owner delays freeing it.
    """
    values = vars(owner)
    results = values.get("_results") or values.setdefault("_results", _Results())
    key = compute, arguments if by is None else by
    return results.get(key, lambda: compute(owner, *arguments))
