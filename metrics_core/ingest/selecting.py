"""Choosing rows by a column's values, and setting stacked models side by side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from metrics_core.errors import InputError, Question
from metrics_core.formats import count, listed
from metrics_core.ingest.cells.labels import key
from metrics_core.ingest.cells.text import among_exactly, as_text, quoted, some
from metrics_core.ingest.columns import Columns, Part, Place
from metrics_core.ingest.table import find_column
from metrics_core.notes import Remedy

_MOST_MODELS = 50
_MOST_VALUES = 1000


def column_of(condition: str, names: Sequence[str]) -> str:
    """The column in COLUMN=VALUE. Its name may itself hold an equals sign."""
    whole = [name for name in names if condition.startswith(f"{name}=")]
    return max(whole, key=len, default=condition.partition("=")[0])


def conditions(where: Sequence[str], names: Sequence[str]) -> dict[str, list[str]]:
    """The values that each column may have."""
    found: dict[str, list[str]] = {}
    for condition in where:
        name = column_of(condition, names)
        # Names are forgiven their punctuation, so `split!=train` would choose the training rows.
        if "=" not in condition or (name not in names and name.rstrip().endswith(tuple("!<>~^"))):
            example = Remedy("Name each value to keep, as in split=test", "where")
            raise InputError(f"{quoted(condition)} is not a column, = and a value.", example)
        found.setdefault(find_column(name, tuple(names)), []).append(
            condition[len(name) + 1 :].strip()
        )
    return found


def values_of(columns: Columns, name: str) -> list[str]:
    """As they are written, in the order of the file."""
    return list(as_text(columns.cells(name, "text")).unique()[:_MOST_VALUES].to_pylist())


def _spellings(columns: Columns, name: str, wanted: Sequence[str]) -> list[str]:
    """A value matches as it is written, or failing that in any spelling: 1 finds 1.0."""
    text, values = as_text(columns.cells(name, "text")), []
    for value in wanted:
        if among_exactly(text, [value]).any():
            values.append(value)
            continue
        seen = values_of(columns, name)
        if not (alike := [one for one in seen if key(one) == key(value)]):
            question = f"No row has {quoted(value)} in {quoted(name)}. Which rows are meant?"
            raise Question(question, "where", [f"{name}={one}" for one in seen])
        values += alike
    return values


def select(columns: Columns, name: str, wanted: Sequence[str]) -> None:
    values = _spellings(columns, name, wanted)
    chosen = among_exactly(as_text(columns.cells(name, "text")), values)
    columns.notes.append(
        f"Used only the rows where {quoted(name)} is {listed(list(map(quoted, values)), 'or')}: "
        f"{count(int(chosen.sum()))} of {count(len(chosen))}."
    )
    if columns.places[name].part is columns.main:
        sampled = among_exactly(as_text(columns.table.profile(name).cells), values)
        columns.sampled = sampled if columns.sampled is None else sampled & columns.sampled
    columns.narrow(chosen)


def unstack(columns: Columns, name: str, wanted: Sequence[str], id_name: str | None) -> list[str]:
    """Keep the first model's rows. Another's columns are then called `score (forest)`.

    Rows pair off by id, and in their order where there is none or it repeats. Gives the
    condition that picks the first model, if there was none.
    """
    models = _spellings(columns, name, wanted)
    if len(wanted) <= 1:
        models += values_of(columns, name)
    if not 2 <= len(models := list(dict.fromkeys(models))) <= _MOST_MODELS:
        raise InputError(
            f"{quoted(name)} names {some(models, 3)}, and from 2 to {_MOST_MODELS} models can be "
            "compared.",
            Remedy("Choose another column", "models_in"),
        )
    text = as_text(columns.cells(name, "text"))
    ids = as_text(columns.cells(id_name, "text")).dictionary_encode().indices if id_name else 0
    rows = pd.DataFrame({"model": text.dictionary_encode().indices, "id": ids})
    keys = rows["id"].to_numpy(np.int64) * len(rows) + rows.groupby(["model", "id"]).cumcount()
    in_table = columns.row_numbers(np.arange(len(rows))) - columns.table.first_row
    for model in models[1:]:
        own = among_exactly(text, [model])
        at = pd.Index(keys[own]).get_indexer(keys)
        part = Part(columns.table, pa.array(in_table[own][at], mask=at < 0))
        columns.joined[f"{name}={model}"] = part
        columns.places |= {f"{n} ({model})": Place(part, n) for n in columns.table.columns}
    select(columns, name, models[:1])
    return [] if wanted else [f"{name}={models[0]}"]
