"""What the Data page calls each `load` option, and where a note's remedy is found."""

from metrics_core.notes import Message, Remedy, worded
from metrics_core.options import OPTIONS

LABELS = {name: option.label for name, option in OPTIONS.items()}
CHOICES = {name: option.choices for name, option in OPTIONS.items() if option.choices} | {
    "encoding": {
        "utf-8": "UTF-8",
        "cp1252": "Western European",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "mac_roman": "Old Mac",
        "cp932": "Japanese",
        "gb18030": "Simplified Chinese",
        "big5": "Traditional Chinese",
        "cp949": "Korean",
    },
}
_PLACES = {
    "threshold": "under Baseline on the Costs page",
    "reverse": f"under “{LABELS['reverse']}” on the Compare page",
}


def place(remedy: Remedy, page: str = " on the Data page") -> str:
    """What is not a way to read the file is part of the scenario, and so on the Costs page."""
    if remedy.option in _PLACES or remedy.option not in LABELS:
        return _PLACES.get(remedy.option, "on the Costs page")
    label = f"“{LABELS[remedy.option]}”{page}"
    if remedy.off:
        return f"by clearing {label}"
    choice = CHOICES.get(remedy.option, {}).get(remedy.value)
    return f"by choosing “{choice}” under {label}" if choice else f"under {label}"


def on_page(message: Message, *, elsewhere: bool = False) -> str:
    """A note for the Data page or, with `elsewhere`, for any other."""
    page = " on the Data page" if elsewhere else ""
    return worded(message, lambda remedy: f"{remedy.action} {place(remedy, page)}.")
