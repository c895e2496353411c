"""Whether a file holds two classes, several, or numbers."""

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import listed
from metrics_core.ingest import limits, roles, stand_ins
from metrics_core.ingest.cells.labels import UNDECIDED, Labels, by_meaning, key, number_of
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.class_columns import class_sets
from metrics_core.ingest.conventions import ranked, says_quantity
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.profile import Profile

_FEW = 20  # whole numbers with more distinct values than this are usually quantities


def is_regression(frame: Frame, actual: str) -> bool:
    """Judged on the sample, before the column is read as labels or as numbers."""
    o = frame.options
    if o.task:
        return o.task == "regression"
    truth = frame.profile(actual)
    if not truth.is_numeric or o.positive is not None:
        return False
    values = set(truth.finite.tolist())
    if not o.score and not values <= {-1, 0, 1, 2} and _predicts_quantity(frame, actual, values):
        return True
    # One stray among two classes, such as a draw at 0.5, is put to the user instead.
    if len(values) <= 2 or (len(values) == 3 and {0, 1} <= values and truth.is_two_way):
        return False
    if truth.is_fractional:
        return len(values) > 3 or not {0, 1} <= values
    names = [*(o.score or ()), *roles.free_columns(frame, actual)]
    if truth.distinct <= limits.CLASSES and class_sets(frame, names, truth.labels.names, actual):
        return False
    outputs = o.predicted or o.score or roles.predicted_numbers(frame, actual)
    outputs = outputs or roles.scores(frame, actual)
    if not outputs:
        return truth.distinct > _FEW or not truth.is_classes
    said = frame.profile(outputs[0])
    if said.vector or not said.is_numeric:
        return False
    if said.is_fractional:
        return not (truth.is_two_way and (said.is_share or o.score)) and not (
            said.is_share and truth.distinct <= 4
        )
    if not truth.is_classes:
        return True
    if truth.distinct > 3 and any(says_quantity(name) for name in (actual, said.name)):
        return True
    if len(said.cells) != len(truth.cells):
        return truth.distinct > _FEW
    agreement = float(np.mean(said.numbers.values == truth.numbers.values))
    return (truth.distinct > _FEW and agreement < 0.4) or _are_counts(truth, said, agreement)


def _are_counts(truth: Profile, said: Profile, agreement: float) -> bool:
    """Counts thin out as they rise from zero, and a wrong guess at one is still near it."""
    values, sizes = np.unique(truth.finite, return_counts=True)
    if len(values) < 6 or values[0] != 0 or values[-1] > 1e6:
        return False
    half = len(values) // 2
    if sizes[-half:].sum() > 0.2 * sizes.sum() or sizes[-2:].sum() > 0.03 * sizes.sum():
        return False
    x, y = said.numbers.values, truth.numbers.values
    wrong = (np.abs(x) < 1e6) & np.isfinite(y) & (x != y)
    if wrong.sum() < 20 or not (x[wrong].std() and y[wrong].std()):
        return False
    return agreement < 0.5 or bool(np.corrcoef(x[wrong], y[wrong])[0, 1] > 0.3)


def _predicts_quantity(frame: Frame, actual: str, values: set[float]) -> bool:
    """Predictions of the actual's size that are mostly not among its values."""
    names = frame.options.predicted or ranked(roles.free_columns(frame, actual), "predicted")
    if not names or not (said := frame.profile(names[0])).is_numeric or said.is_share:
        return False
    size, own = (np.median(p.finite.clip(-1e150, 1e150)) for p in (frame.profile(actual), said))
    return bool(np.isin(said.finite, list(values)).mean() < 0.5 and abs(own - size) < abs(size) / 2)


def _skip_total(frame: Frame, labels: Labels) -> None:
    """Under a column of 0 and 1, a last cell that counts the ones is a total."""
    if labels.keys[:2] != ["0", "1"] or len(labels.keys) != 3 or labels.codes[-1] != 2:
        return
    ones = np.count_nonzero(labels.codes == 1)
    if labels.keys[2] == str(ones) and ones > 2 and np.count_nonzero(labels.codes == 2) == 1:
        frame.skip_total()


def actual_classes(frame: Frame, actual: str) -> Labels:
    """The actual column, without its gaps and the labels that the user leaves out."""
    labels = frame.labels(actual)
    _skip_total(frame, labels)
    labels = stand_ins.fill_blanks(frame, actual, labels)
    frame.drop(labels.codes < 0, f"{quoted(actual)} is missing")
    for label in frame.options.leave_out or ():
        if (code := labels.find(label)) is not None:
            frame.drop(labels.codes == code, f"{quoted(actual)} is {quoted(labels.names[code])}")
    if not frame.used.all():
        present = np.flatnonzero(np.bincount(labels.codes[frame.used]))
        table = np.full(len(labels.names), -1)
        table[present] = np.arange(len(present))
        labels = Labels(
            labels.recoded(table.tolist()),
            tuple(labels.names[code] for code in present),
            tuple(labels.spellings[code] for code in present),
        )
    check_class_count(frame, actual, len(labels.names))
    return labels


def check_class_count(frame: Frame, name: str, classes: int) -> None:
    if classes > limits.CLASSES:
        raise limits.too_many_classes(quoted(name), classes)
    if classes > limits.CLASSES_UNASKED and not frame.options.task:
        raise Question(
            f"{quoted(name)} has {classes:,} different values. If it is the wrong column, choose "
            "another with --actual or --predicted. Otherwise, what kind of prediction is this?",
            "task",
            ["multiclass", "regression"][: 1 + frame.profile(name).is_numeric],
        )


def has_several_classes(frame: Frame, actual: str, labels: Labels) -> bool:
    """True where the model itself speaks of more than two. A stray label gets a question."""
    o = frame.options
    if o.task == "multiclass":
        return True
    names = [*(o.score or ()), *roles.free_columns(frame, actual)]
    scores = o.score if o.score is not None else roles.scores(frame, actual)
    predicted = o.predicted if o.predicted is not None else roles.predicted_classes(frame, actual)
    scores = [name for name in scores if name not in predicted]
    if not scores and not predicted and len(labels.names) > 2:
        predicted = roles.unnamed_classes(frame, actual)
    is_class = predicted and not frame.profile(predicted[0]).is_fractional
    said = set(frame.labels(predicted[0]).keys) if is_class else set()
    said -= {key(label) for label in o.leave_out or ()}
    widths = [len(group) for group in class_sets(frame, names, labels.names, actual)]
    widths += [len(frame.profile(name).vector or ()) for name in scores[:1]]
    if max(widths, default=0) > 2:
        return True
    if len(labels.names) <= 2:
        known = said & set(labels.keys)
        return bool(not scores and len(known) == 2 and said - known - UNDECIDED)
    if o.task == "binary" and o.positive is not None:
        return True
    undecided = UNDECIDED.intersection(labels.keys) - said
    odd = len(labels.names) - len(undecided) == 2 or (scores and len(said) <= 2)
    odd = odd or _strays_from_yes_or_no(said, labels)
    if o.task is None and (len(said) > 2 or (predicted and not odd)):
        return True
    raise _odd_labels(frame, actual, labels, bool(predicted or scores))


def _strays_from_yes_or_no(said: set[str], labels: Labels) -> bool:
    """Beside predictions of 0 and 1, a 2 is a class that was never predicted and a word is not."""
    if len(said) != 2 or not said < set(labels.keys) or by_meaning(*said) is None:
        return False
    return all(number_of(name) is None for name in set(labels.keys) - said)


def _odd_labels(frame: Frame, actual: str, labels: Labels, has_model: bool) -> InputError:
    if not has_model and not roles.unnamed_scores(frame, actual):
        return roles.ask_for_prediction(frame, actual, "predicted", ())
    if frame.options.task == "binary":
        return ask_for_one_class(actual, labels)
    if len(labels.names) > 6:
        numeric = all(number_of(name) is not None for name in labels.names)
        return InputError(
            f"{quoted(actual)} has {len(labels.names):,} classes ({some(labels.names, 5)}), but "
            "one score can only tell two apart. Name the predicted class with --predicted, or "
            "choose binary with --task and the class to flag with --positive."
            + " If it is a quantity, choose regression with --task."
            * numeric
        )
    sizes = np.bincount(labels.codes[frame.used])
    order = sorted(range(len(sizes)), key=lambda c: (labels.keys[c] not in UNDECIDED, sizes[c]))
    tally = listed([f"{quoted(labels.names[c])} ({sizes[c]:,})" for c in reversed(order)])
    first = frame.where(np.flatnonzero((labels.codes == order[0]) & frame.used))
    return Question(
        f"{quoted(actual)} should have two classes but has {tally}; "
        f"{quoted(labels.names[order[0]])} is at {first}. Which label's rows should be left "
        "out? (To keep them all, choose binary with --task.)",
        "leave_out",
        [labels.names[code] for code in order],
    )


def ask_for_one_class(actual: str, labels: Labels) -> Question:
    return Question(
        f"{quoted(actual)} has {len(labels.names):,} classes. Which one is to be flagged, against "
        "all the rest?",
        "positive",
        labels.names,
    )
