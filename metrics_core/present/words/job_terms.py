"""What a rule does, in the measures that a job is judged by. The panel fills the same templates."""

from metrics_core.analysis.choose.point import Point
from metrics_core.formats import counted, percent
from metrics_core.scenario import Scenario, Words

_FOR_JOBS = {
    "lending": "The approval rate is {passed_share}, and the bad rate {missed_share}.",
    "screening": "Sensitivity is {recall} and specificity {specificity}. You rule out {passed}.",
}
TILES = {  # for each job: a key of `figures`, its name and its meaning
    "lending": (
        ("passed_share", "Approval rate", "The share of all cases that are not flagged."),
        ("missed_share", "Bad rate", "Among the cases that are not flagged."),
    ),
    "screening": (
        ("recall", "Sensitivity", "The share of the positives that are not ruled out."),
        ("specificity", "Specificity", "The share of the negatives spared the strongest action."),
    ),
}
_OUTRIGHT = "You {stronger} {wronged} outright."


def template(scenario: Scenario) -> str:
    parts = [_OUTRIGHT if scenario.has_two_actions else "", _FOR_JOBS.get(scenario.job, "")]
    return " ".join(filter(None, parts))


def figures(point: Point, words: Words) -> dict[str, str]:
    """With two actions, specificity is that of the stronger one, as it is for a limit."""
    passed, negatives = point.fn + point.tn, point.fp + point.tn
    stronger = point.actions[1] if point.actions else None
    wronged = stronger.cases - stronger.positives if stronger else point.fp
    return {
        "stronger": stronger.name if stronger else "",
        "wronged": counted(wronged, *words.forms("negative")),
        "passed": counted(passed, *words.forms("case")),
        "passed_share": percent(passed / (passed + point.flagged), 1),
        "missed_share": percent(point.fn / passed if passed else 0.0, 1),
        "recall": percent(point.recall or 0.0, 1),
        "specificity": percent(1 - wronged / negatives if negatives else 0.0, 1),
    }


def sentence(point: Point, scenario: Scenario, words: Words) -> str:
    return template(scenario).format(**figures(point, words))
