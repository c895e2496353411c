"""What was loaded, in a line."""

from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.evaluation.nouns import subject
from metrics_core.formats import count, counted, percent
from metrics_core.predictions import Predictions


def data_line(predictions: Predictions) -> str:
    """18,000 cases, 318 of them fraud (1.8%)."""
    cases = counted(predictions.cases, "case", "cases")
    if predictions.task == "regression":
        return f"{cases}, each with a predicted number"
    if predictions.task == "multiclass":
        return f"{cases} in {count(len(predictions.labels))} classes"
    name = "answered wrongly" if predictions.automates else subject(predictions)
    name = name or f"“{predictions.positive}”"
    share = percent(predictions.positives / predictions.cases)
    line = f"{cases}, {count(predictions.positives)} of them {name} ({share})"
    if predictions.weight is None:
        return line
    sweep = sweep_of(predictions)
    return f"{line}; weighted, {count(sweep.total)} and {percent(sweep.positives / sweep.total)}"
