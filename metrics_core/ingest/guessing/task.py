"""Whether a file holds two classes, several, or numbers."""

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted, listed
from metrics_core.ingest import bounds
from metrics_core.ingest.applying.models import answers
from metrics_core.ingest.cells.labels import UNDECIDED, Labels, by_meaning, key, number_of, truth
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.conventions import ranked, says
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates
from metrics_core.ingest.guessing.class_columns import class_sets
from metrics_core.ingest.guessing.positive import abstentions
from metrics_core.ingest.guessing.scale import USUAL_CODE
from metrics_core.ingest.profile import Profile
from metrics_core.notes import Note, Remedy

_FEW = 20  # whole numbers with more distinct values than this are usually quantities


def counts_events(frame: Frame, actual: str) -> bool:
    """Whether the outcome counts events, while the model says only if there will be any."""
    o, seen = frame.options, frame.profile(actual)
    if o.task not in (None, "binary") or o.positive is not None or not seen.is_numeric:
        return False
    if seen.is_fractional or seen.finite.min() != 0 or seen.distinct <= 2:
        return False
    if not says(actual, "quantity") and (seen.distinct <= 3 or seen.is_two_way):
        return False  # a few strays beside 0 and 1 are asked about
    names = candidates.outputs_for(frame, actual)
    if class_sets(frame, [*(o.score or ()), *names], seen.labels.names[: bounds.CLASSES], actual):
        return False
    for said in map(frame.profile, (o.predicted or ranked(names, "predicted"))[:1]):
        if said.distinct == 2 and None not in map(truth, said.labels.keys):
            return not said.is_numeric or (not says(said.name, "quantity") and seen.distinct > 4)
        if not says(said.name, "probability"):
            return False
    scores = map(frame.profile, (o.score or candidates.scores(frame, actual))[:1])
    return says(actual, "quantity") and any(
        s.is_share and says(s.name, "probability") for s in scores
    )


def is_regression(frame: Frame, actual: str) -> bool:
    """Judged on the sample, before the column is read as labels or as numbers."""
    o = frame.options
    if o.task or o.any_event:
        return o.task == "regression"
    outcome = frame.profile(actual)
    if not outcome.is_numeric or o.positive is not None:
        return False
    values = set(outcome.finite.tolist())
    if not o.score and not values <= {-1, 0, 1, 2} and _predicts_quantity(frame, actual, values):
        return True
    # One stray among two classes, such as a draw at 0.5, is put to the user instead.
    if len(values) <= 2 or (len(values) == 3 and {0, 1} <= values and outcome.is_two_way):
        return False
    if outcome.is_fractional:
        return len(values) > 3 or not {0, 1} <= values
    names = [*(o.score or ()), *candidates.outputs_for(frame, actual)]
    if outcome.distinct <= bounds.CLASSES and class_sets(
        frame, names, outcome.labels.names, actual
    ):
        return False
    outputs = o.predicted or o.score or candidates.predicted_numbers(frame, actual)
    outputs = outputs or candidates.scores(frame, actual)
    if not outputs:
        return outcome.distinct > _FEW or not outcome.is_classes
    said = frame.profile(outputs[0])
    if said.vector or not said.is_numeric:
        return False
    if said.is_fractional:
        return not (outcome.is_two_way and (said.is_share or o.score)) and not (
            said.is_share and outcome.distinct <= 4
        )
    if not outcome.is_classes:
        return True
    if outcome.distinct > 3 and any(says(name, "quantity") for name in (actual, said.name)):
        return True
    if len(said.cells) != len(outcome.cells):
        return outcome.distinct > _FEW
    agreement = float(np.mean(said.numbers.values == outcome.numbers.values))
    return (outcome.distinct > _FEW and agreement < 0.4) or _are_counts(outcome, said, agreement)


def _are_counts(outcome: Profile, said: Profile, agreement: float) -> bool:
    """Whether values get rarer from zero upwards, and wrong predictions are still near them."""
    values, sizes = np.unique(outcome.finite, return_counts=True)
    if len(values) < 6 or values[0] != 0 or values[-1] > 1e6:
        return False
    half = len(values) // 2
    if sizes[-half:].sum() > 0.2 * sizes.sum() or sizes[-2:].sum() > 0.03 * sizes.sum():
        return False
    x, y = said.numbers.values, outcome.numbers.values
    wrong = (np.abs(x) < 1e6) & np.isfinite(y) & (x != y)
    if wrong.sum() < 20 or not (x[wrong].std() and y[wrong].std()):
        return False
    return agreement < 0.5 or bool(np.corrcoef(x[wrong], y[wrong])[0, 1] > 0.3)


def _predicts_quantity(frame: Frame, actual: str, values: set[float]) -> bool:
    """Predictions of the actual's size that are mostly not among its values."""
    names = frame.options.predicted or ranked(candidates.outputs_for(frame, actual), "predicted")
    if not names or not (said := frame.profile(names[0])).is_numeric or said.is_share:
        return False
    size, own = (np.median(p.finite.clip(-1e150, 1e150)) for p in (frame.profile(actual), said))
    return bool(np.isin(said.finite, list(values)).mean() < 0.5 and abs(own - size) < abs(size) / 2)


def numbered_predictions(frame: Frame, actual: str, outcome: Labels) -> list[str]:
    """A predicted class in numbers, beside three or more classes with names."""
    has_numbers = any(number_of(label) is not None for label in outcome.keys)
    if has_numbers or len(set(outcome.keys) - UNDECIDED) <= 2:
        return []
    seen = map(frame.profile, ranked(candidates.outputs_for(frame, actual), "predicted")[:1])
    return [
        p.name
        for p in seen
        if p.is_numeric and p.is_classes and 2 < p.distinct <= len(outcome.names)
    ]


def is_multiclass(frame: Frame, actual: str, labels: Labels) -> bool:
    o = frame.options
    check_class_count(frame, actual, len(labels.names))
    if o.task == "multiclass" or (
        _speaks_of_several(frame, actual, labels) and not o.task and o.positive is None
    ):
        return True
    if len(labels.names) > 2 and o.positive is None:
        raise _ask_for_one_class(actual, labels)
    return False


def _doubt_codes(frame: Frame, actual: str, labels: Labels, said: set[str]) -> None:
    """An outcome that the model never predicts may be a code for no label."""
    numbers = [n for label in labels.keys if (n := number_of(label)) is not None]
    for code, label in enumerate(labels.keys):
        number = number_of(label) if USUAL_CODE.fullmatch(label) or label == "255" else None
        gap = min((abs(n - number) for n in numbers if n != number), default=0) if number else 0
        if label not in said and (gap > 5 or label == "-1" or label in UNDECIDED):
            rows = counted(int((frame.in_use(labels.codes) == code).sum()), "row", "rows")
            found = f"{quoted(actual)} is {quoted(labels.names[code])} in {rows}"
            found += ", which the model never predicts."
            keep = Remedy("If it is a class, say so", "task", "multiclass")
            question = Note(f"{found} Is it a code for no label, to be left out?", keep)
            raise Question(question, "leave_out", [labels.names[code]])


def check_class_count(frame: Frame, name: str, classes: int) -> None:
    if classes > bounds.CLASSES:
        raise bounds.too_many_classes(quoted(name), classes)
    if classes > bounds.CLASSES_UNASKED and not frame.options.task:
        raise Question(
            Note(
                f"{quoted(name)} has {classes:,} different values. "
                "What kind of prediction is this?",
                Remedy("If it is the wrong column, choose another outcome", "actual"),
                Remedy("Or choose another prediction", "predicted"),
            ),
            "task",
            ["multiclass", "regression"] if frame.profile(name).is_numeric else ["multiclass"],
        )


def _speaks_of_several(frame: Frame, actual: str, labels: Labels) -> bool:
    """True where the model itself speaks of more than two. A stray label gets a question."""
    o = frame.options
    names = [*(o.score or ()), *candidates.outputs_for(frame, actual)]
    scores = o.score if o.score is not None else candidates.scores(frame, actual)
    predicted = (
        o.predicted if o.predicted is not None else candidates.predicted_classes(frame, actual)
    )
    predicted = predicted or (
        numbered_predictions(frame, actual, labels) if o.predicted is None else ()
    )
    scores = [name for name in scores if name not in predicted]
    if not scores and not predicted and len(labels.names) > 2:
        predicted = candidates.unnamed_classes(frame, actual)
    is_class = bool(predicted) and _holds_classes(frame.profile(predicted[0]), labels)
    said = set(answers(frame, predicted[0], labels.names).keys) if is_class else set()
    said -= {key(label) for label in o.leave_out or ()}
    widths = [len(group.labels) for group in class_sets(frame, names, labels.names, actual)]
    widths += [len(frame.profile(name).vector or ()) for name in scores[:1]]
    if max(widths, default=0) > 2:
        return True
    if len(labels.names) <= 2:
        known = said & set(labels.keys)
        if scores or len(known) < 2:
            return False
        strays = said - known - set(map(key, abstentions(frame, predicted[0], labels)))
        if not strays:
            return False
        if not o.task:
            frame.note(
                f"{quoted(predicted[0])} has {some(sorted(strays))}, which {quoted(actual)} never "
                "has, so there are more than two classes.",
                Remedy("If that is no answer, leave those rows out", "leave_out"),
                warn=True,
            )
        return True
    if o.task == "binary" and o.positive is not None:
        return True
    undecided = UNDECIDED.intersection(labels.keys) - said
    odd = len(labels.names) - len(undecided) == 2 or (scores and len(said) <= 2)
    odd = odd or _strays_from_yes_or_no(said, labels)
    if o.task is None and (len(said) > 2 or (predicted and not odd)):
        _doubt_codes(frame, actual, labels, said)
        return True
    raise _odd_labels(frame, actual, labels, bool(predicted or scores))


def _holds_classes(seen: Profile, labels: Labels) -> bool:
    """Beside two classes, many whole numbers are a score."""
    points = len(labels.names) <= 2 and seen.is_numeric and seen.distinct > 5
    return not (seen.is_fractional or seen.vector or points)


def _strays_from_yes_or_no(said: set[str], labels: Labels) -> bool:
    """Beside predictions of 0 and 1, a 2 is a class that was never predicted and a word is not."""
    if len(said) != 2 or not said < set(labels.keys) or by_meaning(*said) is None:
        return False
    return all(number_of(name) is None for name in set(labels.keys) - said)


def _odd_labels(frame: Frame, actual: str, labels: Labels, has_model: bool) -> InputError:
    if not has_model and not candidates.unnamed_scores(frame, actual):
        return candidates.ask_for_prediction(frame, actual)
    if frame.options.task == "binary":
        return _ask_for_one_class(actual, labels)
    if len(labels.names) > 6:
        numeric = all(number_of(name) is not None for name in labels.names)
        return InputError(
            f"{quoted(actual)} has {len(labels.names):,} classes ({some(labels.names, 5)}), but "
            "one score can only tell two apart.",
            Remedy("Name the predicted class", "predicted"),
            Remedy("Or set one class against the rest", "task", "binary"),
            *([Remedy("If it is a quantity, say so", "task", "regression")] if numeric else []),
        )
    sizes = np.bincount(labels.codes[frame.used])
    order = sorted(range(len(sizes)), key=lambda c: (labels.keys[c] not in UNDECIDED, sizes[c]))
    tally = listed([f"{quoted(labels.names[c])} ({sizes[c]:,})" for c in reversed(order)])
    first = frame.columns.where(np.flatnonzero((labels.codes == order[0]) & frame.used))
    return Question(
        Note(
            f"{quoted(actual)} should have two classes but has {tally}; "
            f"{quoted(labels.names[order[0]])} is at {first}. Which label's rows should be left "
            "out?",
            Remedy("To keep them all, set one against the rest", "task", "binary"),
        ),
        "leave_out",
        [labels.names[code] for code in order],
    )


def _ask_for_one_class(actual: str, labels: Labels) -> Question:
    return Question(
        f"{quoted(actual)} has {len(labels.names):,} classes. Which one is to be flagged, against "
        "all the rest?",
        "positive",
        labels.names,
    )
