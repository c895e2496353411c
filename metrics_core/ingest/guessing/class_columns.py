"""Where each class's probability is: in `p1`, `.pred_yes`, `Forest (cat)`, or a place in a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import InputError
from metrics_core.ingest.applying.models import read_score
from metrics_core.ingest.cells.labels import Labels, by_meaning, key, number_of, truth
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.cells.vectors import label_lists
from metrics_core.ingest.conventions import is_about, rank, says, spaced, stem, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import evidence
from metrics_core.notes import Remedy
from metrics_core.reading import Origin

_START, _END = re.compile(r"(?<![^\W_])"), re.compile(r"(?![^\W_])")  # of a run of words


@dataclass(frozen=True)
class ClassSet:
    """One model's number for each class. Unless `named`, the order of `labels` is only assumed."""

    labels: tuple[str, ...]
    origins: tuple[Origin, ...]
    named: bool = True

    @classmethod
    def of(cls, columns: dict[str, str], named: bool = True) -> "ClassSet":
        return cls(tuple(columns), tuple(map(Origin, columns.values())), named)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(origin.column for origin in self.origins))

    def origin(self, label: str) -> Origin | None:
        return dict(zip(map(key, self.labels), self.origins, strict=True)).get(key(label))


def class_in_name(name: str, labels: tuple[str, ...], target: str) -> tuple[str, str] | None:
    """The longest label that a column's name mentions, and the rest of the name."""
    # SAS runs the target and the level together: P_BADYES.
    level_of = re.escape(spaced(target).removeprefix("f "))
    text = re.sub(rf"^p ({level_of})(?=\S)", r"p \1 ", spaced(name))
    forms = _forms(labels)
    # Each run of whole words is looked up, so the time does not grow with the number of labels.
    starts, ends = ([m.start() for m in edge.finditer(text)] for edge in (_START, _END))
    spans = [(a, b) for a in starts for b in ends if a < b and text[a:b] in forms]
    if spans:
        a, b = max(spans, key=lambda span: (len(forms[text[slice(*span)]]), span[1], -span[0]))
        return forms[text[a:b]], words(f"{text[:a]} {text[b:]}")
    label = forms.get(spaced(name[1:])) if name[:1] in ("p", "P") else None  # H2O's p-1 and pyes
    return (label, "p") if label and label.casefold() == name[1:].casefold() else None


@lru_cache(maxsize=8)
def _forms(labels: tuple[str, ...]) -> dict[str, str]:
    """The label that each wording in a column's name stands for."""
    forms = {spaced(label): label for label in reversed(labels)}
    forms |= {f"{spaced(n)} 0": n for n in labels if number_of(n) is not None}  # p_1.0
    answers = [truth(key(label)) for label in labels]
    if len(labels) <= 2 and None not in answers:
        for label, said in zip(labels, answers, strict=True):
            forms |= dict.fromkeys(("true", "yes", "1") if said else ("false", "no", "0"), label)
    return forms


def has_class_columns(frame: Frame, name: str) -> bool:
    """Whether other columns are named for each of this one's labels, as `prob_billing` is."""
    seen = frame.profile(name)
    if not seen.is_classes or seen.distinct < 2:
        return False
    others = [other for other in frame.names[:200] if other != name]
    if seen.is_numeric or seen.distinct == 2:  # such labels are common, so its own name must show
        others = [n for n in others if says(n, "output") and is_about(n, name)]
    found = (class_in_name(other, seen.labels.names, name) for other in others)
    return {match[0] for match in found if match} == set(seen.labels.names)


def class_sets(
    frame: Frame, names: Sequence[str], labels: Sequence[str], target: str
) -> list[ClassSet]:
    """Each set of columns that shares the probability out among the classes."""
    if named := _named_sets(frame, names, labels, target):
        return list(map(ClassSet.of, named))
    if "distribution" in names and (weka := _distribution(frame, labels, target)):
        return [weka]
    numbers = [str(place) for place in range(len(labels) + 1)]
    for first in (numbers[:-1], numbers[1:]):  # H2O's p0, p1, ... are the classes in sorted order
        if sets := [s for s in _named_sets(frame, names, first, "") if set(s) == set(first)]:
            ordered = ([found[number] for number in first] for found in sets)
            return [ClassSet.of(dict(zip(labels, each, strict=True)), False) for each in ordered]
    return _worded_sets(frame, names, labels)


def _distribution(frame: Frame, labels: Sequence[str], target: str) -> ClassSet | None:
    """Weka heads only the first class's column, and numbers the classes, as in `2:no`."""
    after = frame.names[frame.names.index("distribution") + 1 :]
    columns = ["distribution", *takewhile(lambda name: name.startswith("column "), after)]
    if len(columns) < max(len(labels), 2) or not sums_to_one(frame, columns):
        return None
    numbered = {}
    for seen in (frame.labels(name) for name in ("predicted", target) if name in frame.names):
        for label, spellings in zip(seen.names, seen.spellings, strict=True):
            numbered[spellings[0].partition(":")[0]] = label
    found = [numbered.get(str(n), f"class {n}") for n in range(1, len(columns) + 1)]
    if set(labels) <= set(found):
        return ClassSet.of(dict(zip(found, columns, strict=True)))
    if len(columns) == len(labels):
        return ClassSet.of(dict(zip(labels, columns, strict=True)), named=False)
    return None


def _named_sets(
    frame: Frame, names: Sequence[str], labels: Sequence[str], target: str
) -> list[dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    known = tuple(labels)
    for name in names:
        if found := class_in_name(name, known, target):
            groups.setdefault(found[1], {}).setdefault(found[0], name)
    sets = []
    for rest, group in groups.items():
        if len(group) < len(labels):
            continue
        taken = set(group.values())
        # A class that never occurs in the file may still have a column.
        spare = (name for name in names if says(rest, "output") and name not in taken)
        others = {label: name for name in spare if (label := _other_class(name, rest))}
        fuller = [each for each in (group, group | others) if len(each) > 1]
        whole = [each for each in fuller if sums_to_one(frame, list(each.values()))]
        # Logits, and a score for each of several classes, need not add up.
        free = says(rest, "logit") or (
            len(labels) > 2 and number_of(labels[0]) is None and says(rest, "output")
        )
        numeric = all(frame.profile(name).is_fractional for name in group.values())
        if numeric and len(group) == len(labels) == 2 and not whole:
            # Two models of one outcome rise together, and one model's two logits do not.
            raw = all(frame.profile(name).finite.min() < 0 for name in group.values())
            opposed = evidence.link(*evidence.paired(frame, *group.values())) < -evidence.SUSPECT
            free = free or (raw and opposed and rank(rest, "score") is not None)
        if whole:
            sets.append(whole[0])
        elif free and numeric and group in fuller:
            sets.append(group)
    return sorted(sets, key=lambda found: not sums_to_one(frame, list(found.values())))


def _other_class(name: str, rest: str) -> str:
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[A-Za-z])(?=\d)", " ", name))
    prefix = len(rest.split())
    return " ".join(parts[prefix:]) if words(" ".join(parts[:prefix])) == rest else ""


def _worded_sets(frame: Frame, names: Sequence[str], labels: Sequence[str]) -> list[ClassSet]:
    """`prob_legit` and `prob_fraud`, or `ash`, `birch` and `cedar`, beside an outcome in codes."""
    chosen = set(names[:200]) | {name for name in names if says(name, "output")}
    numbers = [name for name in frame.names if name in chosen]  # in the file's order
    for kind in ("probability", "logit", "output", ""):
        if not kind and len(labels) == 2:
            break  # any two features might add up to one
        columns = [name for name in numbers if not kind or says(name, kind)]
        columns = [name for name in columns if frame.profile(name).is_fractional]
        if len(columns) == len(labels) > 1:
            event = by_meaning(*labels) if len(labels) == 2 else None
            theirs = by_meaning(*map(stem, columns)) if event is not None else None
            if not (sums_to_one(frame, columns) or (kind == "logit" and theirs is not None)):
                continue
            if theirs is not None:
                columns = columns if event == theirs else columns[::-1]
                frame.note(
                    f"Took {some(columns)} to be for {some(labels)}, going by their meaning."
                )
            if theirs is not None or all(number_of(label) is not None for label in labels):
                return [ClassSet.of(dict(zip(labels, columns, strict=True)), theirs is not None)]
    return []


def sums_to_one(frame: Frame, names: Sequence[str]) -> bool:
    profiles = [frame.profile(name) for name in names]
    if not all(p.is_numeric and len(p.cells) == len(profiles[0].cells) for p in profiles):
        return False
    values = np.array([profile.numbers.values for profile in profiles])
    totals = values[:, np.isfinite(values).all(axis=0)].clip(-1e3, 1e3).sum(axis=0)
    if not len(totals) or not any(p.is_fractional or says(p.name, "output") for p in profiles):
        return False
    slack = 0.011 + 0.003 * len(names)  # files round their probabilities
    return any(np.mean(np.abs(totals / whole - 1) <= slack) > 0.95 for whole in (1, 100))


def named_class(name: str, names: Sequence[str], labels: Sequence[str], target: str) -> str | None:
    """The class that a lone score column is for. `model_1` and `score_0` number models instead."""
    if (found := class_in_name(name, tuple(labels), target)) is None:
        return None
    label, rest = found
    if stem(rest) not in ("", stem(target)):
        return label if len(label) > 3 and says(rest, "output") else None
    if re.search(r"\d", words(name)) and rest:
        siblings = [n for n in names if re.fullmatch(rf"{re.escape(rest)} \d+", words(n))]
        if len(siblings) > 1 or not (says(rest, "probability") or "class" in rest):
            return None
    return label


def list_set(frame: Frame, name: str, classes: Labels) -> ClassSet:
    """A column whose cells are lists. Another column may list the classes, as Vertex AI's does."""
    whole, elements = (
        replace(frame.profile(name).origin, column=name),
        list(frame.columns.vector(name)),
    )
    names: list[Any] = elements if isinstance(elements[0], str) else []
    for other in (n for n in frame.names[:200] if not names and says(n, "class list")):
        if lists := label_lists(frame.columns.cells(other, "text"), len(elements)):
            names = list(lists[0])
            if len(lists) > 1:  # the order changes from row to row
                whole = replace(whole, labels_in=other, cell="other")
                names = elements = list(frame.columns.vector(name, other))
    origins = tuple(replace(whole, element=element) for element in elements)
    if names:
        found = (
            label if (c := classes.find(label)) is None else classes.names[c] for label in names
        )
        return ClassSet(tuple(found), origins)
    if set(classes.keys) <= set(map(str, elements)):
        return ClassSet(tuple(map(str, elements)), origins, False)
    if order := evidence.given_order(frame, classes, len(elements)):
        return ClassSet(tuple(order), origins, False)
    if len(elements) != len(classes.names):
        raise InputError(
            f"Each cell of {quoted(name)} has {len(elements)} numbers, but the classes are "
            f"{some(classes.names)}.",
            Remedy("Name the class of each number", "class_order"),
        )
    return ClassSet(classes.names, origins, False)


def in_order(frame: Frame, found: ClassSet, classes: Labels, said: Labels | None) -> ClassSet:
    """An assumed order gives way to `class_order`, and then to the model's own predicted class."""
    if found.named:
        return found
    size, rows, place = len(found.labels), evidence.some_rows(frame), list(map(key, found.labels))
    scratch = Frame(frame.columns, frame.options)  # the rows that only these lack stay in use
    slots = [read_score(scratch, origin)[rows] for origin in found.origins]

    def shown_by(labels: Labels) -> tuple[list[str], float, bool]:
        """The order that fits best, how clearly, and whether the assumed one fits much worse."""
        codes: NDArray[Any] = labels.recoded(
            [place.index(k) if k in place else -1 for k in labels.keys]
        )
        best, links = evidence.best_order(slots, codes[rows])
        moved = [slot for slot in range(size) if best[slot] != slot] or list(range(size))
        now, then = links[moved, [best[slot] for slot in moved]].mean(), links[moved, moved].mean()
        return [found.labels[code] for code in best], float(now), bool(then < now / 3)

    what = (
        f"the lists in {quoted(found.columns[0])}"
        if len(found.columns) == 1
        else some(found.columns)
    )
    best, clear, worse = shown_by(classes)
    question = f"In what order are the classes in {what}?"
    order, why, warn = evidence.given_order(frame, classes, size), "", False
    if frame.options.class_order and not order:
        raise evidence.ask_for_order(frame, question, best, found.labels)
    if not order and said and (theirs := shown_by(said))[1] > 1:
        order, why = (
            theirs[0] if theirs[2] else list(found.labels),
            ", as the predicted class shows",
        )
    elif not order:
        by_value = len(found.columns) == 1 and place == list(map(str, range(size)))
        if worse and clear > evidence.BEYOND_CHANCE and not by_value:
            raise evidence.ask_for_order(frame, question, best, found.labels)
        by_place = found.columns != sorted(found.columns) and clear < evidence.BEYOND_CHANCE
        order, warn = list(found.labels), (worse and clear > 1) or by_place
        why = f", though the outcomes fit {some(best)} better" if worse and warn else ""
    if tuple(order) != found.labels:
        frame.settle(class_order=evidence.order_text(order))
    change = Remedy("Change it", "class_order")
    frame.note(f"Took {what} to be in the order {some(order)}{why}.", change, warn=warn)
    return ClassSet(tuple(order), found.origins)
