"""Is this model any good, and what should I do next?"""

from metrics_core.evaluation import MulticlassReport, RegressionReport
from pages.ui import multiclass, regression, widgets
from pages.ui.binary import overview

QUESTION = "Is this model any good, and what should I do next?"

work = widgets.loaded(QUESTION)
if isinstance(work.report, RegressionReport):
    regression.overview(QUESTION, work.report)
elif isinstance(work.report, MulticlassReport):
    multiclass.overview(QUESTION, work.report)
else:
    multiclass.way_back(work)
    overview.show(QUESTION, widgets.binary(QUESTION))
