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
    if model.predictions.automates:
        return Finding(
            "one_class",
            "The answers are all alike",
            f"{present} of the {count(model.predictions.cases)} answers is wrong, so nothing shows "
            "which to refer. Load a file with both right and wrong answers.",
            "warning",
        )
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
    area, lower = model.sweep.roc_auc or 0.0, model.predictions.lower_is_positive
    if model.predictions.automates:
        return Finding(
            "score_reversed",
            "The confidence seems to point the wrong way",
            Note(
                f"Wrong answers have the higher “{model.predictions.model.name}” (ROC AUC "
                f"{ratio(area)}). If it measures doubt, negate it in the file.",
                Remedy("If right and wrong are swapped, name the label for wrong", "wrong_is"),
            ),
            "warning",
        )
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
