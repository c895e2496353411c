"""Columns that are named for a class: `p1`, `.pred_yes`, `P (churn=yes)`, `Forest (cat)`."""

import re
from collections.abc import Sequence

import numpy as np

from metrics_core.ingest import conventions
from metrics_core.ingest.cells.labels import by_meaning, key, number_of, truth
from metrics_core.ingest.cells.text import some
from metrics_core.ingest.frame import Frame

_EDGE = r"(?<![^\W_]){}(?![^\W_])"


def class_in_name(name: str, labels: Sequence[str], target: str) -> tuple[str, str] | None:
    """The label that a column's name mentions, and the rest of the name."""
    text = conventions.spaced(name)
    # SAS runs the target and the level together: P_BADYES.
    level_of = conventions.spaced(target).removeprefix("f ")
    text = re.sub(rf"^p ({re.escape(level_of)})(?=\S)", r"p \1 ", text)
    for label in sorted(labels, key=len, reverse=True):
        said = truth(key(label))
        forms = [conventions.spaced(label)]
        if said is not None and len(labels) <= 2:
            forms += ["true", "yes", "1"] if said else ["false", "no", "0"]
        for form in forms:
            if not form or form not in text:
                continue
            suffix = r"(?: 0)?" if number_of(label) is not None else ""  # p_1.0
            if found := list(re.finditer(_EDGE.format(re.escape(form) + suffix), text)):
                rest = text[: found[-1].start()] + " " + text[found[-1].end() :]
                return label, conventions.words(rest)
    return None


def class_sets(
    frame: Frame, names: Sequence[str], labels: Sequence[str], target: str
) -> list[dict[str, str]]:
    """Each set of columns that shares the probability out among the classes: label -> column."""
    named = _named_sets(frame, names, labels, target)
    return named or _numbered_sets(frame, names, labels) or _worded_sets(frame, names, labels)


def _named_sets(
    frame: Frame, names: Sequence[str], labels: Sequence[str], target: str
) -> list[dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        if found := class_in_name(name, labels, target):
            groups.setdefault(found[1], {}).setdefault(found[0], name)
    sets = []
    for rest, group in groups.items():
        # A class that never occurs still has its column.
        others = {
            name: label
            for name in (names if conventions.is_output(rest) else ())
            if name not in group.values() and (label := _other_class(name, rest))
        }
        for candidate in (group, group | {label: name for name, label in others.items()}):
            complete = len(candidate) >= max(2, len(labels))
            if complete and ("logit" in rest or sums_to_one(frame, [*candidate.values()])):
                sets.append(candidate)
                break
    return sets


def _other_class(name: str, rest: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[A-Za-z])(?=\d)", " ", name))
    prefix = len(rest.split())
    return " ".join(words[prefix:]) if conventions.words(" ".join(words[:prefix])) == rest else ""


def _numbered_sets(
    frame: Frame, names: Sequence[str], labels: Sequence[str]
) -> list[dict[str, str]]:
    """H2O's p0, p1, ... stand for the classes in sorted order."""
    numbers = [str(position) for position in range(len(labels))]
    if list(labels) == numbers or len(labels) < 2:
        return []
    return [
        {label: found[number] for label, number in zip(labels, numbers, strict=True)}
        for found in _named_sets(frame, names, numbers, "")
        if len(found) == len(labels)
    ]


def _worded_sets(frame: Frame, names: Sequence[str], labels: Sequence[str]) -> list[dict[str, str]]:
    """`prob_legit` and `prob_fraud` beside an actual of 0 and 1."""
    chosen = {name for name in names if conventions.says_probability(name)}
    columns = [name for name in frame.columns if name in chosen]  # in the file's order
    if len(columns) != len(labels) or len(labels) < 2 or not sums_to_one(frame, columns):
        return []
    pair = len(labels) == 2
    event = by_meaning(*labels) if pair else None
    theirs = by_meaning(*map(conventions.stem, columns)) if pair else None
    if event is not None and theirs is not None:
        columns = columns if event == theirs else columns[::-1]
    elif any(number_of(label) is None for label in labels):
        return []
    frame.note(f"Took {some(columns)} to be for the classes {some(list(labels))}, in that order.")
    return [dict(zip(labels, columns, strict=True))]


def sums_to_one(frame: Frame, names: Sequence[str]) -> bool:
    profiles = [frame.profile(name) for name in names]
    if not all(p.is_numeric and len(p.cells) == len(profiles[0].cells) for p in profiles):
        return False
    values = np.array([profile.numbers.values for profile in profiles])
    totals = values[:, np.isfinite(values).all(axis=0)].clip(-1e3, 1e3).sum(axis=0)
    if not len(totals) or not any(
        p.is_fractional or conventions.is_output(p.name) for p in profiles
    ):
        return False
    slack = 0.011 + 0.003 * len(names)  # files round their probabilities
    return any(np.mean(np.abs(totals / whole - 1) <= slack) > 0.95 for whole in (1, 100))


def named_class(name: str, names: Sequence[str], labels: Sequence[str], target: str) -> str | None:
    """The class that a lone score column is for. `model_1` and `score_0` number models instead."""
    found = class_in_name(name, labels, target)
    if found is None:
        return None
    label, rest = found
    if conventions.stem(rest) not in ("", conventions.stem(target)):
        return label if len(label) > 3 and conventions.is_output(rest) else None
    if re.search(r"\d", conventions.words(name)) and rest:
        numbered = re.compile(rf"{re.escape(rest)} \d+")
        siblings = [other for other in names if numbered.fullmatch(conventions.words(other))]
        if len(siblings) > 1 or not (conventions.says_probability(rest) or "class" in rest):
            return None
    return label
