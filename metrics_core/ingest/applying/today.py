"""The column that says what was really decided for each case."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted
from metrics_core.ingest.cells.labels import Labels, truth
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.frame import Frame
from metrics_core.notes import Remedy


@dataclass(frozen=True, eq=False)
class Today:
    kept: dict[str, pd.Series] = field(default_factory=dict)
    flagged: str | None = None
    without_outcome: dict[str, int] = field(default_factory=dict)
    spellings: dict[str, tuple[str, ...]] = field(default_factory=dict)


def read_today(frame: Frame) -> Today:
    """Each decision is given in its commonest spelling, and a blank as ""."""
    if not (name := frame.options.today_column):
        return Today()
    labels = frame.labels(name)
    written = [spellings[0] for spellings in labels.spellings]
    codes = np.where(labels.codes < 0, len(written), labels.codes)
    if blanks := int((frame.in_use(labels.codes) < 0).sum()):
        rows = counted(blanks, "row", "rows")
        frame.note(f"{quoted(name)} is empty in {rows}, which count as not flagged today.")
    lost = frame.without_outcome
    cases = (
        np.nan_to_num(frame.columns.numbers(frame.options.count).values[lost], posinf=0)
        if frame.options.count
        else None
    )
    tally = np.bincount(codes[lost], cases, minlength=len(written))
    column = pa.array([*written, ""]).take(frame.in_use(codes)).to_pandas().rename(name)
    flagged = frame.options.today_flagged
    # A predicted class need not have flagged anything.
    if (
        name not in (frame.options.predicted or ())
        or flagged is None
        or labels.find(flagged) is not None
    ):
        code = _flagged(name, labels, flagged)
        flagged = None if code is None else written[code]
    return Today(
        {name: column},
        flagged,
        {label: int(size) for label, size in zip(written, tally, strict=False)},
        dict(zip(written, labels.spellings, strict=True)),
    )


def _flagged(name: str, labels: Labels, given: str | None) -> int | None:
    """With three labels or more, they may be the names of actions instead."""
    answers = [truth(label) for label in labels.keys]
    if given is not None:
        if (code := labels.find(given)) is not None:
            return code
    elif len(answers) > 2:
        return None
    elif answers.count(True) == 1 and None not in answers:
        return answers.index(True)
    if not labels.names:
        raise InputError(f"{quoted(name)} is empty.", Remedy("Choose another", "today_column"))
    unknown = "" if given is None else f"{quoted(name)} has no label {quoted(given)}. "
    raise Question(
        f"{unknown}Which label of {quoted(name)} means that a case was flagged?",
        "today_flagged",
        labels.names,
    )
