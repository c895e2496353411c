"""Which threshold is cheapest, and how sure is that? For other tasks: what do mistakes cost?"""

from metrics_core.evaluation import MulticlassReport, RegressionReport
from pages.ui.binary import costs
from pages.ui.other_tasks import class_costs, regression
from pages.ui.session import needs, rereading

QUESTION = "Which threshold is cheapest, and how sure is that?"

work = needs.work(QUESTION)
report = work.report
rereading.ask_about_today(work)
if isinstance(report, RegressionReport):
    regression.costs("What do the errors cost, and what would make that less?", report)
elif isinstance(report, MulticlassReport):
    class_costs.show("What do the mistakes cost, and what would make that less?", report)
else:
    costs.show(QUESTION, needs.binary(QUESTION))
