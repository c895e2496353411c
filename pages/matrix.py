"""What happens at this threshold? With several classes: which are taken for which?"""

from metrics_core.evaluation import MulticlassReport, RegressionReport
from pages.ui.binary import matrix
from pages.ui.kit import widgets
from pages.ui.other_tasks import multiclass
from pages.ui.session import needs

QUESTION = "What happens at this threshold?"

report = needs.work(QUESTION).report
if isinstance(report, RegressionReport):
    message = "Predicted numbers have errors, not a confusion matrix."
    widgets.empty(QUESTION, message, "pages/errors.py", "See the errors")
elif isinstance(report, MulticlassReport):
    multiclass.matrix("Which classes does it confuse?", report)
else:
    matrix.show(QUESTION, needs.binary(QUESTION))
