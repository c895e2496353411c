"""For automation: whether the model's answer was wrong, which is then the positive class."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from metrics_core.errors import Question
from metrics_core.formats import counted
from metrics_core.ingest.applying.models import Codes, answers, read_model
from metrics_core.ingest.cells.labels import Labels, key, truth
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame
from metrics_core.predictions import ACTUAL_CLASS, ANSWER, Model
from metrics_core.reading import Output, Reading

_RIGHT = frozenset({"right", "correct", "pass", "passed", "match", "ok", "success"})
_WRONG = frozenset({"wrong", "incorrect", "fail", "failed", "mismatch", "error", "failure"})


def means_right(label_key: str) -> bool | None:
    if label_key in _RIGHT | _WRONG:
        return label_key in _RIGHT
    return truth(label_key)


def wrong_answers(frame: Frame, reading: Reading, actual: Labels) -> Codes:
    """1 for a wrong answer, 0 for a right one, and -1 where either side is missing."""
    if reading.answer is None:
        return _as_graded(frame, actual)
    codes, names = _answered(frame, reading, reading.answer, actual)
    places = np.array([*(_place(actual, name) for name in names), -1])
    return np.where((codes < 0) | (actual.codes < 0), -1, places[codes] != actual.codes)


def _place(actual: Labels, name: str) -> int:
    """A later file may write yes for 1. An answer that is no actual class matches none."""
    code = actual.find(name)
    return -2 if code is None else code


def _as_graded(frame: Frame, grades: Labels) -> Codes:
    column, named = quoted(frame.options.actual), frame.options.wrong_is
    wrong = None if named is None else grades.find(named)
    meanings = [means_right(label) for label in grades.keys]
    if wrong is not None and len(meanings) <= 2:
        return grades.recoded([int(code == wrong) for code in range(len(meanings))])
    if wrong is not None:
        meanings[wrong] = False
    unknown = [name for name, said in zip(grades.names, meanings, strict=True) if said is None]
    if unknown and len(meanings) > 2:
        raise Question(
            f"{column} should say whether each answer was right, but has {some(unknown)}. Which "
            "label's rows should be left out?",
            "leave_out",
            unknown,
        )
    if unknown:
        question = f"Which label in {column} means that the answer was wrong?"
        raise Question(question, "wrong_is", grades.names)
    return grades.recoded([int(not said) for said in meanings])


def _answered(
    frame: Frame, reading: Reading, answer: Output, actual: Labels
) -> tuple[Codes, Sequence[str]]:
    """Each row's answer, as a position in some names. A later file may have new classes."""
    if answer.kind == "probabilities":
        # A row with a gap is left out when the confidence is read, so that it counts as unscored.
        apart = Frame(frame.columns, frame.options)
        apart.used &= frame.used
        chances = read_model(apart, reading, answer).values
        return np.where(apart.used, chances.argmax(axis=1), -1), reading.answer_labels
    said = answers(frame, answer.name, actual.names)
    frame.drop(said.codes < 0, f"{quoted(answer.name)} is missing")
    meant = {
        key(spelling): label
        for label, origin in zip(reading.answer_labels, answer.class_origins, strict=True)
        for spelling in (origin.positive_spellings if origin else ())
    }
    return said.codes, [meant.get(key(name), name) for name in said.names]


def classes_of(frame: Frame, reading: Reading, actual: Labels) -> dict[str, pd.Series]:
    """The actual class and the answer of each row in use, to be kept with the predictions."""
    if reading.answer is None:
        return {}
    codes, names = _answered(frame, reading, reading.answer, actual)
    spelt = [name if (n := actual.find(name)) is None else actual.names[n] for name in names]
    labels = pd.Index(dict.fromkeys([*actual.names, *spelt]))
    both = {ACTUAL_CLASS: actual.codes, ANSWER: labels.get_indexer(pd.Index(spelt))[codes]}
    return {
        name: pd.Series(pd.Categorical.from_codes(frame.in_use(own), labels), name=name)
        for name, own in both.items()
    }


def warn_of_gaps(frame: Frame, confidence: Model, rows: int) -> None:
    if rows and confidence.origin:
        name = "A class probability" if confidence.origin.largest_of else quoted(confidence.name)
        frame.note(
            f"{name} is missing in {counted(rows, 'row', 'rows')}, which the figures leave out. "
            "The exported rule refers a case with no confidence, so allow for those referrals too.",
            warn=True,
            code="confidence_missing",
        )
