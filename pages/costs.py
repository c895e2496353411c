"""Which threshold is cheapest, and how sure is that?"""

from pages.ui import widgets
from pages.ui.binary import costs

QUESTION = "Which threshold is cheapest, and how sure is that?"

costs.show(QUESTION, widgets.binary(QUESTION))
