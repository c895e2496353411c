"""Share, compare the proposals, decide."""

from pages.ui.kit import text, widgets
from pages.ui.meeting import comparing, deciding, sharing
from pages.ui.server import news
from pages.ui.session import project

STEPS = {"share": "1. Share", "compare": "2. Compare proposals", "decide": "3. Decide"}

report, meeting = project.meeting_for("What can everyone agree on?")
text.keep(meeting)
reached = "decide" if meeting.motion else "compare" if meeting.proposals else "share"
step, place = widgets.steps(STEPS, reached)
with place:
    {"share": sharing, "compare": comparing, "decide": deciding}[step].show(report, meeting)
if step != "share":
    news.follow(meeting.project)
