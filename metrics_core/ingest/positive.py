"""Which class is flagged, and which predicted label means it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import InputError, Question
from metrics_core.ingest.cells.labels import UNDECIDED, Labels, by_meaning, key, leaning, truth
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame

_OPPOSITES = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"), ("-1", "1"))


@dataclass(frozen=True, eq=False)
class Flags:
    """A predicted class as 1 (flagged), 0, or -1 where there is none."""

    codes: NDArray[np.int32]
    spellings: tuple[str, ...]


def with_other_class(labels: Labels, positive: str | None, also: list[str]) -> Labels:
    """Name the class that a file with a single outcome lacks."""
    (only,) = labels.names
    others = [name for name in also if key(name) != key(only)]
    if positive is not None and labels.find(positive) is None:
        other = positive
    elif len(others) == 1 and len(also) == 2:
        other = others[0]
    else:
        pair = next((pair for pair in _OPPOSITES if key(only) in pair), None)
        other = pair[key(only) == pair[0]] if pair else f"not {only}"
        other = other.title() if pair and only.istitle() else other
        other = "positive" if not pair and leaning(only) < 0 else other
    return Labels(labels.codes, (only, other), (*labels.spellings, (other,)))


def choose_positive(frame: Frame, actual: str, labels: Labels, named: dict[str, str]) -> int:
    """`named` gives the column of a score that is named for just one class."""
    given = frame.options.positive
    if given is not None:
        if (code := labels.find(given)) is None:
            raise Question(
                f"{quoted(actual)} has no class {quoted(given)}. Which class is to be flagged?",
                "positive",
                labels.names,
            )
        return code
    if named:
        ((label, column),) = named.items()
        code, why = labels.names.index(label), f"which {quoted(column)} is named for"
    elif (code := by_meaning(*labels.names)) is not None:
        if truth(labels.keys[code]) and truth(labels.keys[1 - code]) is False:
            return code
        why = "going by the labels"
    else:
        count = frame.options.count
        cases = np.nan_to_num(frame.parsed(count).values[frame.used], posinf=0) if count else None
        sizes = np.bincount(labels.codes[frame.used], cases, minlength=2)
        code = int(sizes[1] <= sizes[0])
        why = "the rarer one" if sizes[0] != sizes[1] else "the later of two equally common ones"
    frame.note(
        f"The positive class is {quoted(labels.names[code])}, {why}. Change it with --positive."
    )
    return code


def read_flags(frame: Frame, name: str, labels: Labels, positive: int) -> Flags:
    said = frame.labels(name)
    left_out = {key(label) for label in frame.options.leave_out or ()}
    gaps = (UNDECIDED | left_out) - set(labels.keys)
    meant = [code for code, label in enumerate(said.keys) if label not in gaps]
    keys = [said.keys[code] for code in meant]
    given = frame.options.predicted_positive
    if given is not None and said.find(given) is not None:
        flagged = said.find(given)
    elif set(keys) <= set(labels.keys) or (len(keys) > 2 and set(keys) & set(labels.keys)):
        flagged = next((c for c in meant if said.keys[c] == labels.keys[positive]), None)
    else:
        flagged = _translated(frame, name, said, meant, labels, positive)
    table = [int(code == flagged) if code in meant else -1 for code in range(len(said.names))]
    spellings = (labels.names[positive],) if flagged is None else said.spellings[flagged]
    return Flags(said.recoded(table), tuple(dict.fromkeys(spellings)))


def _translated(
    frame: Frame, name: str, said: Labels, meant: list[int], labels: Labels, positive: int
) -> int | None:
    """The predicted label for the positive class, where the two columns spell them differently."""
    names = [said.names[code] for code in meant]
    if len(names) > 2:
        raise InputError(
            f"{quoted(name)} has {some(names, 4)}, which are not the classes "
            f"{some(labels.names)}. If it is a score, name it with --score instead."
        )
    event = by_meaning(*labels.names) if len(labels.names) == 2 else None
    if len(names) == 2:
        theirs = by_meaning(*names)
    else:
        theirs = int(leaning(names[0]) < 0) if leaning(names[0]) else None
    if event is None or theirs is None:
        raise Question(
            f"The actual classes are {some(labels.names)}, but {quoted(name)} has {some(names)}. "
            f"Which of those means {quoted(labels.names[positive])}?",
            "predicted_positive",
            names,
        )
    index = theirs if event == positive else 1 - theirs
    meaning = labels.names[positive if index < len(names) else 1 - positive]
    shown = names[index % len(names)]
    frame.note(f"In {quoted(name)}, {quoted(shown)} was taken to mean {quoted(meaning)}.")
    return meant[index] if index < len(names) else None
