"""The amount, and a word about each column that looks useful and was not used."""

import numpy as np
import pandas as pd

from metrics_core.errors import Question
from metrics_core.ingest.cells.text import as_text, quoted, some
from metrics_core.ingest.conventions import rank, ranked, says
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing.candidates import free_columns, likely_id, outputs_for
from metrics_core.ingest.profile import Profile
from metrics_core.notes import Remedy
from metrics_core.reading import Reading


def _may_be_amounts(frame: Frame) -> list[str]:
    """A column can be the amount and a segment too."""
    o = frame.options
    names = dict.fromkeys([*free_columns(frame), *(o.segment or ()), *(o.keep or ())])
    return [name for name in names if name in frame.columns.places and name != o.actual]


def likely_amount(frame: Frame) -> str | None:
    names = ranked(_may_be_amounts(frame), "amount")
    return next((name for name in names if frame.profile(name).is_numeric), None)


def amount(frame: Frame) -> str | None:
    """One with gaps is passed over until it is named, since a report may not need it."""
    if not (name := likely_amount(frame)):
        named = map(
            frame.profile,
            [n for n in _may_be_amounts(frame) if says(n, "money") and not says(n, "output")][:20],
        )
        if likely := [p.name for p in named if p.is_numeric and p.distinct > 2 and not p.is_share]:
            action = f"If the money at stake in each case is in {some(likely, 3)}, name the column"
            frame.note("No amount is in use.", Remedy(action, "amount"), code="no_amount")
        return None
    unused = f"Did not use {quoted(name)} as the amount"
    try:
        numbers = frame.columns.numbers(name)
        unsure = numbers.unsure
    except Question as question:
        unsure = question.note.text
    if unsure:
        frame.note(f"{unused}. {unsure}", Remedy("Say which", "decimal"))
        return None
    gaps = np.flatnonzero(~np.isfinite(numbers.values) & frame.used)
    if len(gaps) and not frame.options.missing_amount:
        cause = f"{unused}, as it has no number at {frame.columns.where(gaps)}."
        frame.note(cause, Remedy("To use it, name it", "amount"))
        return None
    frame.note(f"Took {quoted(name)} to be the money at stake in each case.")
    return name


def _is_tally(frame: Frame, others: list[str]) -> bool:
    """Whether no two rows are alike but for their numbers, where cases would often be."""
    o = frame.options
    names = [o.actual or "", *(o.score or o.predicted or ())[:1]]
    parts = {frame.columns.places[name].part for name in (*names, *others)}
    if o.task == "regression" or len(parts) > 1 or len(others) > 8:
        return False
    names += [n for n in others if frame.profile(n).is_classes and not frame.profile(n).is_numeric]
    rows = pd.DataFrame({name: as_text(frame.profile(name).cells) for name in names})
    if len(rows) < 4 or rows.duplicated().any():
        return False
    pairs = len(rows) * (len(rows) - 1) / 2
    sizes = (rows[name].value_counts() for name in names)
    pairs_expected = pairs * np.prod([(size * (size - 1) / 2).sum() / pairs for size in sizes])
    cells = len(rows.drop(columns=names[0]).drop_duplicates())  # each has a row for each outcome
    return bool(pairs_expected >= 8 or len(rows) >= 1.5 * cells)


def note_unused(frame: Frame, given_score: bool, reading: Reading) -> None:
    o = frame.options
    if not (given_score or o.score) and o.task != "regression":
        outputs = ranked(outputs_for(frame, o.actual or ""), "score")[:50]
        unused = [n for n in outputs if says(n, "probability") and frame.profile(n).is_fractional]
        sure = [n for n in outputs if says(n, "confidence") and frame.profile(n).is_numeric]
        if len(reading.classes) > 2 and len(found := sure or unused) == 1:
            frame.note(
                f"With {quoted(found[0])}, the model could answer the cases that it is sure of, "
                "and refer the rest to a person.",
                Remedy("Find how many", "task", "automate"),
                code="can_automate",
            )
        elif unused:
            frame.note(
                f"Did not use {some(unused, 4)}, so the results rest on the predicted class alone.",
                Remedy("If the model's probabilities are there, name them", "score"),
                warn=len(unused) > 1 or len(reading.classes) == 2,
            )
        if outputs and not frame.profile(outputs[0]).is_numeric:
            frame.note(f"Did not use {quoted(outputs[0])} as a score, as it holds no numbers.")


def ask_about_sizes(frame: Frame) -> None:
    """A row may stand for several cases. In a wide file, `count` or `weight` is just a feature."""
    o, names = frame.options, free_columns(frame)
    if not names or o.count or o.weight:
        return
    tallied = _is_tally(frame, names)
    for seen in map(frame.profile, (ranked(names, "count") or (names if tallied else []))[:8]):
        if o.count is None and _varies(seen) and not seen.is_fractional:
            model = frame.profile((*(o.score or ()), *(o.predicted or ()))[0])
            banded = len(names) <= 8 and 2 * model.variety <= len(model.cells)
            if tallied or len(names) <= 2 or (banded and not likely_id(frame.table)):
                question = f"Does {quoted(seen.name)} say how many cases each row stands for?"
                raise Question(question, "count", [seen.name, ""])
            action = f"If {quoted(seen.name)} says how many cases a row stands for, name it"
            frame.note("Each row was counted once.", Remedy(action, "count"))
            break
    for seen in map(frame.profile, [*ranked(names, "weight"), *ranked(names, "count")][:1]):
        if (
            o.weight is None
            and _varies(seen)
            and (seen.is_fractional or rank(seen.name, "count") is None)
        ):
            if rank(seen.name, "weight") == 0 or tallied:
                question = f"Should the rows be weighted by {quoted(seen.name)}?"
                raise Question(question, "weight", [seen.name, ""])
            action = f"If {quoted(seen.name)} is a sampling weight, name it"
            frame.note("Rows were not weighted.", Remedy(action, "weight"))


def _varies(seen: Profile) -> bool:
    is_flag = seen.is_numeric and bool(np.isin(seen.finite, (0, 1)).all())
    return seen.is_numeric and not is_flag and seen.finite.min() >= 0
