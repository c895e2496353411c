"""What the store needs from a database. sqlite.py and postgresql.py each supply it."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager

from metrics_core.store import schema
from metrics_core.store.errors import StoreError
from metrics_core.store.transaction import Transaction


class Database(ABC):
    @abstractmethod
    def transaction(self, *, write: bool = False) -> AbstractContextManager[Transaction]:
        """All of it or none of it, and durable before this returns. A failure is a `StoreError`.

        A reader sees one moment. Writers take turns, across servers too, so a writer can read,
        decide and write with nothing changing in between.
        """

    @abstractmethod
    def key(self) -> str:
        """The analyst's key, which is made on first use."""

    @abstractmethod
    def set_key(self, key: str) -> None: ...


def refuse_newer(version: int) -> None:
    if version > schema.VERSION:
        raise StoreError(
            f"These projects were saved by a newer Threshold Desk (store version {version}; this "
            f"release reads up to {schema.VERSION}). They have been left untouched. "
            "Upgrade to open them."
        )
