"""Which class is flagged, and which class each predicted label means."""

from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import listed
from metrics_core.ingest.applying.models import answers
from metrics_core.ingest.cells.labels import (
    Labels,
    abstains,
    by_meaning,
    key,
    leaning,
    number_of,
    truth,
)
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates, evidence
from metrics_core.notes import Remedy


def choose_positive(frame: Frame, actual: str, labels: Labels, named: dict[str, str]) -> int:
    """`named` gives the column of a score that is named for just one class."""
    if (given := frame.options.positive) is not None:
        if (code := labels.find(given)) is None:
            question = (
                f"{quoted(actual)} has no class {quoted(given)}. Which class is to be flagged?"
            )
            raise Question(question, "positive", labels.names)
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
        cases = frame.columns.numbers(count).values[frame.used] if count else None
        sizes = np.bincount(labels.codes[frame.used], cases, minlength=2)
        code = int(sizes[1] <= sizes[0])
        why = "the rarer one" if sizes[0] != sizes[1] else "the later of two equally common ones"
    said = f"The positive class is {quoted(labels.names[code])}, {why}."
    frame.note(said, Remedy("Change it", "positive"), code="positive_guessed")
    return code


def abstentions(frame: Frame, name: str, classes: Labels) -> list[str]:
    """Predicted labels that are no answer: `unsure`, or a few strays beside a yes and a no."""
    said = answers(frame, name, classes.names)
    strays = [code for code, label in enumerate(said.keys) if label not in classes.keys]
    yes_or_no = len(classes.names) == 2 and by_meaning(*classes.names) is not None
    both = len(said.names) - len(strays) == 2
    few = yes_or_no and both and bool(strays) and np.isin(said.codes, strays).mean() < 0.15
    return [
        said.names[code]
        for code in strays
        if abstains(said.keys[code], both) or (few and number_of(said.keys[code]) is None)
    ]


def as_classes(frame: Frame, name: str, classes: Labels, positive: int | None = None) -> Labels:
    """A predicted class under the outcome's names for the classes, with its own spellings."""
    said, o = answers(frame, name, classes.names), frame.options
    if positive is not None and (silent := abstentions(frame, name, classes)):
        frame.settle(leave_out=(*(o.leave_out or ()), *silent))
        frame.note(
            f"{quoted(name)} has {some(silent)}, which was taken to be no answer and not a class.",
            Remedy("To count it as one, say so", "task", "multiclass"),
            warn=True,
        )
        said = answers(frame, name, classes.names)
    keys, known, size = set(said.keys), set(classes.keys), len(classes.names)
    given = None if o.predicted_positive is None else said.find(o.predicted_positive)
    if positive is not None and given is not None:
        other = classes.names[1 - positive] if size == 2 else f"not {classes.names[positive]}"
        names = [classes.names[positive] if c == given else other for c in range(len(keys))]
    elif keys <= known or (keys & known and (len(keys) > 2 or positive is None)):
        return said
    elif (places := _places(said, classes)) and (size > 2 or _ordered_by_user(frame)):
        names = _numbered(frame, name, said, classes, places)
    elif positive is not None and len(keys) <= 2:
        names = _translated(frame, name, said, classes, positive)
    else:
        raise InputError(
            f"{quoted(name)} has {some(said.names, 4)} but the actual classes are "
            f"{some(classes.names, 4)}. Write the classes the same way in both columns.",
            Remedy("Or choose another", "predicted"),
        )
    return replace(said, names=tuple(names))


def _ordered_by_user(frame: Frame) -> bool:
    """Beside a score, `class_order` is that of its lists, and 0 and 1 keep their sense."""
    o = frame.options
    return bool(o.class_order) and not (o.score or candidates.scores(frame, o.actual or ""))


def _places(said: Labels, classes: Labels) -> list[int]:
    """Where named classes are predicted by number, from 0 or from 1: each number's place."""
    numbers, size = [number_of(label) for label in said.keys], len(classes.names)
    if not numbers or any(number_of(label) is not None for label in classes.keys):
        return []
    first = int(numbers[0] != 0 and numbers[-1] == size)
    places = [int(n) - first for n in numbers if n is not None and n in range(first, first + size)]
    return places if len(places) == len(numbers) >= min(size, 3) else []


def _numbered(
    frame: Frame, name: str, said: Labels, classes: Labels, places: list[int]
) -> list[str]:
    size = len(classes.names)
    if not (order := evidence.given_order(frame, classes, size)):
        rows = evidence.some_rows(frame)
        slots = [(said.recoded(places)[rows] == place) * 1.0 for place in range(size)]
        best = [classes.names[code] for code in evidence.best_order(slots, classes.codes[rows])[0]]
        question = f"The {size} actual classes have names, but {quoted(name)} numbers them."
        raise evidence.ask_for_order(frame, f"{question} In what order?", best, classes.names)
    meanings = [
        f"{n} as {quoted(order[place])}" for n, place in zip(said.names, places, strict=True)
    ]
    more = ", and so on" if size > 12 else ""
    frame.note(f"In {quoted(name)}, read {listed(meanings[:12])}{more}.")
    return [order[place] for place in places]


def _translated(frame: Frame, name: str, said: Labels, classes: Labels, positive: int) -> list[str]:
    """By meaning, where the two columns spell the classes differently, if the outcomes agree."""
    event = by_meaning(*classes.names) if len(classes.names) == 2 else None
    theirs = by_meaning(*said.names) if len(said.names) == 2 else None
    if len(said.names) == 1 and leaning(said.names[0]):
        theirs = int(leaning(said.names[0]) < 0)
    rows = evidence.some_rows(frame)
    rows = rows[said.codes[rows] >= 0]
    link = evidence.link(said.codes[rows] == theirs, classes.codes[rows] == event)
    if event is None or theirs is None or link < -evidence.SUSPECT:
        raise Question(
            f"The actual classes are {some(classes.names)}, but {quoted(name)} has "
            f"{some(said.names)}. Which of those means {quoted(classes.names[positive])}?",
            "predicted_positive",
            said.names,
        )
    names = [
        classes.names[event if code == theirs else 1 - event] for code in range(len(said.names))
    ]
    shown = names.index(classes.names[positive]) if classes.names[positive] in names else 0
    frame.note(
        f"In {quoted(name)}, {quoted(said.names[shown])} was taken to mean {quoted(names[shown])}"
        f"{', though the opposite fits the outcomes better' if link < 0 else ''}.",
        Remedy("Change that", "predicted_positive"),
        warn=link < 0,
    )
    return names


def spellings_of(said: Labels, label: str) -> tuple[str, ...]:
    """How a predicted class writes one class."""
    written = [
        s
        for k, each in zip(said.keys, said.spellings, strict=True)
        if k == key(label)
        for s in each
    ]
    return tuple(dict.fromkeys(written or [label]))
