"""A project over time, in words: where its decision stands, and what a new one changes."""

from datetime import date

from metrics_core.decision.check.history import History
from metrics_core.decision.record import Record
from metrics_core.formats import capital
from metrics_core.policy.earlier import Lineage
from metrics_core.present.words import checks

VERDICTS = {"holds": "Passes", "fails": "Fails", "inconclusive": "Cannot tell"}


def in_force(record: Record) -> str:
    rule = record.policy.sentence(record.agreed.words)
    return f"Decision {record.number}, of {record.date}, is in force: {rule}."


def last_check(history: History | None) -> str:
    if history is None:
        return "Not checked yet."
    period = history.failure or history.latest
    return f"Last check: {VERDICTS[history.verdict].lower()} ({period.last})."


def review(record: Record) -> str:
    if record.review_date <= date.today():
        return f"Its review was due on {record.review_date}."
    return f"Review by {record.review_date}."


def why_again(record: Record, history: History | None, lineage: Lineage) -> str:
    """For stakeholders, who are about to be asked a second time."""
    reasons = []
    if history and history.failure:
        reasons.append(f"Decision {record.number} failed its check. {checks.course(history).fact}")
    elif record.review_date <= date.today():
        reasons.append(f"Decision {record.number} was due for review on {record.review_date}.")
    if not lineage.same_model:
        reasons.append("There is a new model, which needs a rule of its own.")
    cases = record.agreed.words.many("case")
    return " ".join(reasons) or f"{capital(cases)} have come in since decision {record.number}."
