"""What can I send, and what goes into production?"""

from metrics_core.evaluation import BinaryReport
from metrics_core.present.exports.answers import AnsweringReport
from metrics_core.present.exports.record_page import decided
from metrics_core.store import Store
from pages.ui.export import files, rule
from pages.ui.kit import text
from pages.ui.session import needs, standing

QUESTION = "What can I send, and what goes into production?"

work = needs.work(QUESTION)
binary = isinstance(work.report, BinaryReport)
records = Store().decisions(work.project.id) if work.project and binary else []
text.answer(
    QUESTION,
    "A report with live sliders, a workbook, and the rule itself."
    if binary
    else "A report that opens in any browser, with no network, and the rule itself.",
)
in_force = standing.strip(work.project)
# In a new round, what is sent out is about the next decision.
ours = in_force if in_force and in_force.is_of_this_round else None
report, question = files.chosen_terms(work, ours.record if ours else None)
decision = decided(ours.record, has_failed=ours.has_failed) if ours else ()
files.to_send(work, report, question, decision)
if isinstance(report, BinaryReport):
    rule.show(work, report, in_force)
    files.decisions(records)
elif isinstance(report, AnsweringReport):
    rule.show_answers(work, report)
