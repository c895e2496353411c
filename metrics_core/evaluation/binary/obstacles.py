"""What makes every rule from a file wrong, whatever the costs."""

from metrics_core.evaluation.binary.model import ModelQuality
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import count, ratio
from metrics_core.notes import Note, Remedy
from metrics_core.scenario import Words


def obstacle_in(model: ModelQuality, words: Words) -> Finding | None:
    return _one_class(model, words) or _score_reversed(model)


def _one_class(model: ModelQuality, words: Words) -> Finding | None:
    if model.sweep.has_both_classes:
        return None
    present = "Every one" if model.predictions.positives else "None"
    return Finding(
        "one_class",
        "The file has only one class",
        f"{present} of the {count(model.predictions.cases)} {words.many('case')} is "
        f"'{model.predictions.positive}', so nothing shows how well the model tells the classes "
        "apart. Load a file with both outcomes before you choose a threshold.",
        "warning",
    )


def _score_reversed(model: ModelQuality) -> Finding | None:
    if not model.is_reversed:
        return None
    area, lower = model.roc_auc or 0.0, model.predictions.lower_is_positive
    side = "high" if lower else "low"
    message = Note(
        f"ROC AUC is {ratio(area)}, clearly under the 0.5 of guessing; turned round it would be "
        f"{ratio(1 - area)}. Nothing has been flipped for you.",
        Remedy(
            f"If '{model.predictions.positive}' is not the class to flag, change it", "positive"
        ),
        Remedy(f"If {side} scores mean positive, say so", "lower_is_positive", off=lower),
    )
    return Finding("score_reversed", "The score seems to point the wrong way", message, "warning")
