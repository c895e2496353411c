"""The findings on several classes. Each stays silent unless it applies."""

from __future__ import annotations

from collections.abc import Sequence

from metrics_core.analysis.confusion import Confusion
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import count, counted, listed, percent
from metrics_core.scenario import Words


def some(labels: Sequence[str], most: int = 4) -> str:
    """“a”, “b” and 3 more."""
    more = [f"{count(len(labels) - most)} more"] if len(labels) > most else []
    return listed([*(f"“{label}”" for label in labels[:most]), *more])


def one_class(table: Confusion, words: Words) -> Finding | None:
    present = [result.label for result in table.classes if result.actual]
    if len(present) > 1:
        return None
    return Finding(
        "one_class",
        "The file has only one class",
        f"Every actual value is {some(present)}, so nothing shows how well the model tells the "
        "classes apart. Load a file with all of them.",
        "warning",
    )


def class_never_predicted(table: Confusion, words: Words) -> Finding | None:
    ignored = [c for c in table.classes if c.actual and not c.predicted]
    if not ignored:
        return None
    cases = counted(sum(result.actual for result in ignored), *words.forms("case"))
    return Finding(
        "class_never_predicted",
        "A class is never predicted",
        f"The model never answers {some([result.label for result in ignored])}, the right answer "
        f"for {cases}. Precision is undefined there, and left out of its averages. Check that "
        "both columns spell the classes alike; if they do, the model needs more such examples.",
        "warning",
    )


def accuracy_hides_skew(table: Confusion, words: Words) -> Finding | None:
    baseline = table.baseline_accuracy
    if not 0.7 <= baseline < 1:
        return None
    if not baseline - 0.05 <= table.accuracy <= baseline + (1 - baseline) / 3:
        return None
    commonest = table.labels[int(table.actual.argmax())]
    return Finding(
        "accuracy_hides_skew",
        "Accuracy flatters this model",
        f"Accuracy is {percent(table.accuracy, 1)}, but always answering “{commonest}” scores "
        f"{percent(baseline, 1)}. Judge by balanced accuracy ({percent(table.balanced_accuracy)}) "
        "and by each class's recall.",
    )


def multiclass_findings(table: Confusion, words: Words) -> list[Finding]:
    looks = (one_class, class_never_predicted, accuracy_hides_skew)
    return [found for look in looks if (found := look(table, words))]
