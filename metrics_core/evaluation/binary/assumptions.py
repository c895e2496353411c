"""What was assumed in setting up a two-class problem, for the report's notes."""

from metrics_core import formats
from metrics_core.evaluation.binary import today
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.notes import Message, Note, Remedy


def notes_on(problem: Problem) -> list[Message]:
    """How the file was read, and then what was assumed."""
    predictions, scenario = problem.predictions, problem.scenario
    read = predictions.notes
    if scenario.columns:  # the costs have their sizes already
        read = tuple(note for note in read if note.code != "no_amount")
    notes: list[Message] = [*read]
    if problem.baseline.source == "decision":
        return [*notes, *_on_ceilings(problem)]
    if question := problem.question:
        notes.append(Note(question.note, Remedy("Say which", question.option)))
    elif problem.baseline_policy is None:
        ask = Remedy("To see what today costs, give the threshold in use", "threshold")
        notes.append(Note("The scores are not probabilities, so 0.5 means nothing.", ask))
    return [*notes, *_on_threshold(problem), *_on_ceilings(problem)]


def _on_threshold(problem: Problem) -> list[str]:
    given, used = problem.scenario.threshold, problem.baseline_threshold
    if given is None:
        return []
    if used is None or not problem.has_score:
        why = "predicted classes and no score" if used else "today's real decisions"
        return [f"The threshold is not used: the file has {why}."]
    if today.is_percentage(given, problem.predictions):
        return [
            f"The threshold of {formats.plain(given)} is taken as a percentage, like the "
            f"scores, and so is {formats.plain(used)}."
        ]
    return []


def _on_ceilings(problem: Problem) -> list[Note]:
    if problem.scenario.volume is not None:
        return []
    what = "If it is for a week or a month, give the number of cases in that period"
    return [
        Note(
            f"The {key} of {formats.fractional(most)} is taken to be for all "
            f"{formats.count(problem.sweep.total)} cases in the file.",
            Remedy(what, "volume"),
        )
        for key in ("capacity", "budget")
        if (most := getattr(problem.scenario, key)) is not None
    ]
