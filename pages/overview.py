"""Is this model any good, and what should I do next?"""

from pages.ui import widgets
from pages.ui.binary import overview

QUESTION = "Is this model any good, and what should I do next?"

overview.show(QUESTION, widgets.binary(QUESTION))
