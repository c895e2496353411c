"""What happens at this threshold? With several classes: which are taken for which?"""

from metrics_core.evaluation import MulticlassReport, RegressionReport
from pages.ui import multiclass, widgets
from pages.ui.binary import matrix

QUESTION = "What happens at this threshold?"

report = widgets.loaded(QUESTION).report
if isinstance(report, RegressionReport):
    message = "Predicted numbers have errors, not a confusion matrix."
    widgets.empty(QUESTION, message, "pages/errors.py", "See the errors")
elif isinstance(report, MulticlassReport):
    multiclass.matrix("Which classes does it confuse?", report)
else:
    matrix.show(QUESTION, widgets.binary(QUESTION))
