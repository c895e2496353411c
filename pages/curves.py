"""What does any threshold trade away?"""

from pages.ui import widgets
from pages.ui.binary import curves

QUESTION = "What does any threshold trade away?"

curves.show(QUESTION, widgets.binary(QUESTION))
