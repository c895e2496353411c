"""Is this model any good, and what should I do next?"""

from contextlib import suppress

from metrics_core.evaluation import MulticlassReport, RegressionReport
from metrics_core.store import StoreError
from pages.ui.binary import overview
from pages.ui.other_tasks import multiclass, regression
from pages.ui.session import needs, rereading, standing

QUESTION = "Is this model any good, and what should I do next?"

work = needs.work(QUESTION)
with suppress(StoreError):  # the file can still be examined, and the page says what is wrong
    standing.offer_agreed_costs(standing.strip(work.project))
if isinstance(work.report, RegressionReport):
    regression.overview(QUESTION, work.report)
elif isinstance(work.report, MulticlassReport):
    multiclass.overview(QUESTION, work.report)
else:
    multiclass.way_back(work)
    rereading.ask_about_today(work)
    overview.show(QUESTION, needs.binary(QUESTION))
