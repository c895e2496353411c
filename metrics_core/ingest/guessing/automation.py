"""Automate or refer: which columns hold the model's answer, its confidence, and the truth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import percent, plain
from metrics_core.ingest.applying.answers import means_right
from metrics_core.ingest.applying.models import read_model, read_score
from metrics_core.ingest.cells.labels import Labels, key
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.conventions import says
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates, scale, several
from metrics_core.ingest.guessing.binary import read_binary
from metrics_core.ingest.guessing.class_columns import class_sets
from metrics_core.ingest.guessing.outcome import merit
from metrics_core.ingest.guessing.positive import as_classes, spellings_of
from metrics_core.notes import Note, Remedy
from metrics_core.predictions import GRADES, HIGHEST
from metrics_core.reading import Origin, Output, Reading

_MOST_GRADES = 12  # with partial marks, and words for "not graded"
_TOP_RATING = 10  # a confidence that never passes this is a rating, and no percentage
_NAME_IT = Remedy("Name its column", "confidence")


def grade_column(frame: Frame) -> str | None:
    """One that is named for whether the answer was right, and says so."""
    for name in (name for name in candidates.free_columns(frame) if says(name, "grade")):
        seen = frame.profile(name)
        if seen.variety <= _MOST_GRADES and any(
            means_right(label) is not None for label in seen.labels.keys
        ):
            return name
    return None


def is_evaluation(frame: Frame) -> bool:
    """Whether all that the file offers is a grade and a confidence, as a language model's does."""
    o = frame.options
    if o.task or o.actual or o.score or o.predicted or o.positive or not grade_column(frame):
        return False
    names = candidates.free_columns(frame)
    outcomes = (name for name in names if merit(frame, name) is not None)
    if any(frame.profile(name).is_classes for name in outcomes):
        return False
    return any(says(name, "confidence") and frame.profile(name).is_numeric for name in names)


def refuse_numbers(frame: Frame, actual: str) -> None:
    if (seen := frame.profile(actual)).is_fractional and seen.variety > _MOST_GRADES:
        raise InputError(
            f"{quoted(actual)} holds quantities, and only a class can be right or wrong.",
            Remedy("If a column says whether each answer was good enough, name it", "correct"),
        )


def confidences(frame: Frame, actual: str) -> list[str]:
    """The columns that could say how sure the model was, the likeliest first."""
    named = [name for name in candidates.outputs_for(frame, actual) if says(name, "confidence")]
    found = dict.fromkeys([*named, *candidates.scores(frame, actual)])
    return [name for name in found if not frame.profile(name).vector]


def read_automation(frame: Frame, actual: str, truth: Labels) -> Reading:
    o = frame.options
    if (
        o.graded
        or (says(actual, "grade") and not o.predicted)
        or _has_no_answer(frame, actual, truth)
    ):
        frame.note(f"{quoted(actual)} says whether each answer was right.")
        frame.settle(graded=True, predicted=(), positive=None)
        names = o.score or _detected(frame, actual)
        return _reading(frame, _confidences(frame, names), None, ())
    named = [name for name in o.score or confidences(frame, actual) if says(name, "confidence")]
    # With two classes the name proves nothing, as it may be the probability of one of them.
    by_name = len(named) == 1 and len(truth.names) != 2 and named[0] == (o.score or named)[0]
    is_given = bool(o.score and (o.confident or by_name))
    classes = _as_classes(frame, actual, truth, with_chances=not is_given)
    if is_given or (by_name and classes.outputs[0].kind == "class"):
        outputs = _confidences(frame, o.score or named)
    elif any(output.kind == "probabilities" for output in classes.outputs):
        return of_classes(frame, classes)
    else:
        outputs = _confidences(frame, classes.options.score or o.score or _detected(frame, actual))
    return _reading(frame, outputs, classes.outputs[0], classes.labels)


def _has_no_answer(frame: Frame, actual: str, truth: Labels) -> bool:
    """Two labels and a confidence, with no predicted class, can only be a grade."""
    o = frame.options
    scores = o.score or confidences(frame, actual)
    if len(truth.names) > 2 or len(scores) != 1 or frame.profile(scores[0]).vector:
        return False
    if o.predicted or (o.predicted is None and candidates.predicted_classes(frame, actual)):
        return False
    if o.confident:
        return not class_sets(frame, candidates.outputs_for(frame, actual), truth.names, actual)
    if says(scores[0], "confidence") and not o.score_is:
        other = f"If {quoted(scores[0])} is the probability of one class, say so"
        question = f"Does {quoted(actual)} say whether the model's answer was right?"
        raise Question(Note(question, Remedy(other, "score_is", "as-written")), "correct", [actual])
    return False


def of_classes(frame: Frame, classes: Reading) -> Reading:
    """From a reading with a probability for each class, of which the highest is the confidence."""
    answer = classes.outputs[0]
    chances = next((one for one in classes.outputs if one.kind == "probabilities"), None)
    if chances is None:
        raise InputError("These rows have no confidence. Load the file again, and choose it there.")
    parts = tuple(filter(None, chances.class_origins))
    first = parts[0]
    origin = Origin(first.column, divisor=first.divisor, largest_of=parts, is_confidence=True)
    frame.note(f"The confidence is the highest class probability, from {some(origin.columns, 4)}.")
    if answer is not chances:
        _warn_of_other_answers(frame, classes, answer, chances)
    frame.settle(score=tuple(dict.fromkeys(part.column for part in parts)), confident=None)
    return _reading(frame, [Output(HIGHEST, "score", origin)], answer, classes.labels)


def _warn_of_other_answers(frame: Frame, classes: Reading, answer: Output, chances: Output) -> None:
    said, each = (read_model(frame, classes, output).values for output in (answer, chances))
    own = each[np.arange(len(each)), said.clip(0)]
    if (share := float(frame.in_use(own < each.max(axis=1)).mean())) > 0.01:
        frame.note(
            f"In {percent(share)} of the rows {quoted(answer.name)} is not the likeliest class, so "
            "the highest probability is not the confidence in it.",
            Remedy("If a column holds that, name it", "confidence"),
            warn=True,
        )


def _as_classes(frame: Frame, actual: str, truth: Labels, *, with_chances: bool) -> Reading:
    """The file as one of several classes, even if it has two. Its first output is the answer."""
    given = frame.options
    frame.settle(score=given.score or None, predicted=given.predicted or None)
    found = _of_two(frame, actual, truth) if with_chances and len(truth.names) == 2 else None
    if found is None:
        scores = given.score or ()
        is_one_number = len(scores) == 1 and not frame.profile(scores[0]).vector
        if not with_chances or is_one_number:
            frame.settle(score=None, keep=(*(given.keep or ()), *scores))
        found = several.read_multiclass(frame, actual, truth)
    frame.options = replace(given, predicted=found.options.predicted)
    return found


def _of_two(frame: Frame, actual: str, truth: Labels) -> Reading | None:
    """One probability gives the other class's too. None if the file has no such score."""
    apart = Frame(frame.columns, replace(frame.options, task="binary"))
    apart.used &= frame.used
    if not (apart.options.score or candidates.scores(apart, actual)):
        return None
    two = read_binary(apart, actual, truth)
    main, o = two.outputs[0], two.options
    if main.kind != "score" or main.origin is None:
        return None
    origin, outputs = main.origin, []
    for name in (o.predicted or ())[:1]:
        said = as_classes(apart, name, truth, truth.find(two.labels[1]))
        each = [Origin(name, positive_spellings=spellings_of(said, c)) for c in two.labels]
        outputs.append(Output(name, "class", Origin(name), tuple(each)))
    if not origin.predicted_column:
        values = apart.in_use(read_score(apart, origin))
        if origin.minus or values.min() < 0 or values.max() > 1:
            raise InputError(
                f"{quoted(origin.column)} is not a probability, so it does not say how sure the "
                "model is of its answer.",
                Remedy("If a column does, name it", "confidence"),
            )
        pair = (replace(origin, complement=not origin.complement), origin)
        outputs.append(
            Output(main.name, "probabilities", None, pair[::-1] if o.lower_is_positive else pair)
        )
    return Reading(o, tuple(outputs), two.labels)


def _detected(frame: Frame, actual: str) -> Sequence[str]:
    found = confidences(frame, actual) or candidates.unnamed_shares(frame, actual)
    if not found:
        raise InputError(
            "To choose which answers to automate, the file needs the model's confidence or a "
            f"probability for each class. It has {some(frame.names)}.",
            _NAME_IT,
        )
    named = [name for name in found if says(name, "confidence")] or found
    if len(named) > 1:
        raise Question("Which column says how sure the model was?", "confidence", found)
    frame.note(f"Took {quoted(named[0])} to be the confidence.", Remedy("Change it", "confidence"))
    return named


def _confidences(frame: Frame, names: Sequence[str]) -> list[Output]:
    """Any after the first are rival measures of confidence in the same answers."""
    frame.settle(score=tuple(names), confident=True)
    outputs = []
    for name in names:
        values = frame.numbers(name).values
        if not len(values := values[np.isfinite(values)]):
            raise InputError(f"{quoted(name)} is empty, so there is no confidence.", _NAME_IT)
        how = frame.options.score_is or ("as-written" if values.max() <= _TOP_RATING else None)
        origin = scale.with_divisor(frame, Origin(name), how, False)
        outputs.append(Output(name, "score", replace(origin, is_confidence=True)))
    return outputs


def _reading(
    frame: Frame, outputs: Sequence[Output], answer: Output | None, labels: tuple[str, ...]
) -> Reading:
    main = outputs[0]
    assert main.origin
    values = frame.in_use(read_score(frame, main.origin))
    if values.min() == values.max():
        name = "The highest probability" if main.origin.largest_of else quoted(main.name)
        raise InputError(
            f"{name} is {plain(values[0] * main.origin.divisor)} in every row, so it cannot tell "
            "the answers to automate from those to refer.",
            Remedy("If another column holds the confidence, name it", "confidence"),
        )
    if answer and answer.kind == "class":  # only a spelling that differs needs to be remembered
        each = [
            origin if origin and set(map(key, origin.positive_spellings)) - {key(label)} else None
            for label, origin in zip(labels, answer.class_origins, strict=True)
        ]
        answer = replace(answer, class_origins=tuple(filter(None, each)))
        labels = tuple(label for label, origin in zip(labels, each, strict=True) if origin)
    frame.settle(task="automate")
    return Reading(frame.options, tuple(outputs), GRADES, answer=answer, answer_labels=labels)
