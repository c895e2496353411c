"""What the Data page calls each `load` option, and messages reworded to point at its controls."""

import re

LABELS = {
    "actual": "What really happened",
    "positive": "Class to flag",
    "score": "Score",
    "predicted": "Prediction",
    "amount": "Money at stake",
    "task": "Kind of prediction",
    "sheet": "Sheet",
    "lower_is_positive": "Low scores are flagged",
    "reverse": "Scores that run the other way",
    "score_is": "Read the score",
    "count": "Cases in each row",
    "weight": "Sampling weight",
    "id": "Id of a case",
    "segment": "Segments",
    "date": "Date",
    "date_order": "Dates start with",
    "leave_out": "Labels left out",
    "predicted_positive": "Predicted label that flags",
    "blank_outcome": "A blank outcome",
    "unlisted": "Cases not in the outcomes file",
    "no_score": "Codes for no score",
    "class_order": "Classes, in their numbers' order",
    "missing_amount": "A missing amount",
    "unreadable": "Text among numbers",
    "decimal": "Decimal mark",
    "encoding": "Text encoding",
    "labels": "Outcomes file",
    "rival": "Rival model's file",
}
CHOICES = {
    "task": {"binary": "Two classes", "multiclass": "Several classes", "regression": "A number"},
    "score_is": {
        "as-written": "As written",
        "percent": "As a percentage",
        "confidence": "As confidence in the predicted class",
    },
    "missing_amount": {
        "leave-out": "Leave the row out",
        "median": "Use the median",
        "zero": "Use zero",
    },
    "blank_outcome": {"no": "A blank means no", "leave-out": "Leave those rows out"},
    "unlisted": {"negative": "The others are negative", "leave-out": "Leave the others out"},
    "unreadable": {"leave-out": "Leave those rows out"},
    "decimal": {"point": "Point (1.5)", "comma": "Comma (1,5)"},
    "date_order": {"day-first": "The day", "month-first": "The month"},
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
_OTHER_CONTROLS = {
    "--threshold": "on the Data page",
    "--reverse": f"under “{LABELS['reverse']}” on the Compare page",
    "--volume": "on the Costs page",
}
_FLAG = re.compile(r" \(--[^)]*\)|(with |leave out )?(--([a-z]+(?:-[a-z]+)*))")


def on_page(message: str, *, elsewhere: bool = False) -> str:
    def control(match: re.Match[str]) -> str:
        if match[2] is None:
            return ""
        if match[1] == "with " and match[2] in _OTHER_CONTROLS:
            return _OTHER_CONTROLS[match[2]]
        label = LABELS.get(match[3].replace("-", "_"))
        verb = {"with ": "under ", "leave out ": "switch off "}.get(match[1], "")
        return f"{verb}“{label}”{' on the Data page' * elsewhere}" if label else match[0]

    for task, shown in CHOICES["task"].items():
        message = message.replace(f"choose {task} with", f"choose “{shown}” with")
    return _FLAG.sub(control, message)
