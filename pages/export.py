"""What can I send, and what goes into production?"""

from metrics_core.evaluation import BinaryReport
from metrics_core.store import Store
from pages.ui.export import files, rule
from pages.ui.kit import text
from pages.ui.session import needs

QUESTION = "What can I send, and what goes into production?"

work = needs.work(QUESTION)
binary = isinstance(work.report, BinaryReport)
records = Store().decisions(work.project.id) if work.project and binary else []
latest = records[-1] if records else None
text.answer(
    QUESTION,
    "A report with live sliders, a workbook, and the rule itself."
    if binary
    else "A report that opens in any browser, with no network.",
)
report, question = files.chosen_terms(work, latest)
files.to_send(work, report, question, latest)
if isinstance(report, BinaryReport):
    rule.show(work, report, latest)
    files.decisions(records)
