"""What the app opens at the start: a file named to `serve`, or a notebook's frame."""

import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from metrics_core.evaluation import Report, evaluate
from metrics_core.ingest import Table, load, open_table
from metrics_core.scenario import Scenario

_VARIABLE = "THRESHOLD_DESK_START"  # the server takes all of its settings from the environment
_handed: dict[str, "Launch"] = {}


@dataclass(frozen=True, eq=False)
class Launch:
    source: Any
    options: Mapping[str, Any]
    scenario: Scenario
    proposals: tuple[Scenario, ...] = ()

    def read(self) -> tuple[Report, Table, dict[str, Any]]:
        """The report, its table, and the keywords that it was loaded with."""
        options = dict(self.options)
        if used := [name for costs in (self.scenario, *self.proposals) for name in costs.columns]:
            keep = options.get("keep") or ()
            keep = [keep] if isinstance(keep, str) else keep
            options["keep"] = list(dict.fromkeys([*keep, *used]))
        sheet, encoding = options.get("sheet"), options.get("encoding")
        table = open_table(self.source, sheet=sheet, encoding=encoding)
        return evaluate(load(table, **options), self.scenario), table, options

    def hand_over(self) -> None:
        """To the server that this process is about to run."""
        key = os.environ[_VARIABLE] = secrets.token_hex(8)
        _handed[key] = self


def handed() -> Launch | None:
    return _handed.get(os.environ.get(_VARIABLE, ""))
