"""What can I send, and what goes into production?"""

from metrics_core.evaluation import BinaryReport
from metrics_core.store import Store
from pages.ui import export_files, export_rule, text, widgets

QUESTION = "What can I send, and what goes into production?"

work = widgets.loaded(QUESTION)
report = work.report
if isinstance(report, BinaryReport):
    records = Store().decisions(work.project.id) if work.project else []
    text.answer(QUESTION, "A report with live sliders, a workbook, and the rule itself.")
    export_files.to_send(work)
    export_rule.show(report, records[-1] if records else None)
    export_files.decisions(records)
else:
    text.answer(QUESTION, "A report that opens in any browser, with no network.")
    export_files.to_send(work)
