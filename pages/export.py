"""What can I send, and what goes into production?"""

from metrics_core.evaluation import BinaryReport
from metrics_core.store import Store
from pages.ui import text, widgets
from pages.ui.export import files, rule

QUESTION = "What can I send, and what goes into production?"

work = widgets.loaded(QUESTION)
report = work.report
if isinstance(report, BinaryReport):
    records = Store().decisions(work.project.id) if work.project else []
    text.answer(QUESTION, "A report with live sliders, a workbook, and the rule itself.")
    latest = records[-1] if records else None
    files.to_send(work, files.costs_for(report, latest) if latest else report, latest)
    rule.show(report, latest)
    files.decisions(records)
else:
    text.answer(QUESTION, "A report that opens in any browser, with no network.")
    files.to_send(work, report)
