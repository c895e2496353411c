"""What does any threshold trade away? With several classes: how well does each stand out?"""

from metrics_core.evaluation import MulticlassReport
from pages.ui import multiclass, widgets
from pages.ui.binary import curves

QUESTION = "What does any threshold trade away?"

report = widgets.loaded(QUESTION).report
if isinstance(report, MulticlassReport):
    multiclass.curves("How well does each class stand out from the rest?", report)
else:
    curves.show(QUESTION, widgets.binary(QUESTION))
