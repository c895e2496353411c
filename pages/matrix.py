"""What happens at this threshold?"""

from pages.ui import widgets
from pages.ui.binary import matrix

QUESTION = "What happens at this threshold?"

matrix.show(QUESTION, widgets.binary(QUESTION))
