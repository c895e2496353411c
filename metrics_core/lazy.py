"""Computing a thing once, on first use, however many visitors ask at the same time."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, TypeVar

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
        with values.setdefault(f"_{self._name}_lock", Lock()):
            if self._name not in values:
                values[self._name] = self._compute(instance)
        values.pop(f"_{self._name}_lock", None)  # a lock cannot be pickled
        return values[self._name]


class _Slot:
    def __init__(self, compute: Callable[[], Any]) -> None:
        self._compute = compute

    @lazy
    def value(self) -> Any:
        value = self._compute()
        del self._compute  # it may hold on to far more than its result
        return value


class Memory:
    """The most recently used results, by key."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[Hashable, _Slot] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            slot = self._slots.setdefault(key, _Slot(compute))
            self._slots.move_to_end(key)
            if len(self._slots) > self._size:
                self._slots.popitem(last=False)
        try:
            return slot.value
        except BaseException:
            self.forget(key)
            raise

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._slots.pop(key, None)
