"""Which column says what really happened."""

from collections.abc import Sequence

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.ingest import conventions
from metrics_core.ingest.cells.labels import by_meaning, truth
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.conventions import is_named_for, rank, says, subject, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates, cuts, incomplete
from metrics_core.ingest.guessing.candidates import comparable, is_near, one_to_one, unnamed
from metrics_core.ingest.guessing.class_columns import has_class_columns
from metrics_core.ingest.guessing.evidence import paired
from metrics_core.ingest.profile import Profile
from metrics_core.notes import Note, Remedy

_CHANGE = Remedy("Change it", "actual")
SECOND_FILE = Remedy("If the outcomes are in a second file, add it", "labels")


def find_actual(frame: Frame, outcomes: Sequence[str]) -> str:
    """`outcomes` are the columns of an outcomes file."""
    o, own = frame.options, [n for n in frame.table.columns if n != frame.options.today_column]
    predictions = [*(o.predicted or ()), *candidates.named_predictions(frame, own)]
    scores = [*(o.score or ()), *conventions.ranked(own, "score")]
    said = next((p for p in map(frame.profile, predictions[:20]) if p.is_classes), None)
    main = next((p for p in map(frame.profile, (scores + predictions)[:20]) if p.is_numeric), None)
    free = candidates.free_columns(frame, *candidates.of_rival(frame))
    free = [name for name in free if not outcomes or name in outcomes]
    names = [name for name in free if name not in predictions]
    a_number = bool(main and main.name in predictions and not main.is_share)

    named = _by_name(frame, names, said, main)
    sure = len(named) != 1 or (merit(frame, named[0]) or 0) <= 0
    if main and not sure and is_cut_of(frame, main.name, named[0]):
        # It is the prediction, if another column has an outcome's name.
        rest = [n for n in names if frame.profile(n).is_two_way]
        rest = [n for n in rest if not is_cut_of(frame, main.name, n)]
        named = _by_name(frame, rest, said, main) or named
    if not any(frame.profile(name).is_two_way for name in named) and o.task != "regression":
        incomplete.refuse_summary(frame, a_number)
    if not (named or outcomes or o.score or o.predicted):
        incomplete.refuse_without_forecast(frame, names)
    plain = [name for name in unnamed(frame, names) if not says(name, "output")]
    about = {subject(name) for name in scores if says(name, "output")} - {""}
    scored = [name for name in plain if subject(name) in about and frame.profile(name).is_two_way]
    if len(scored) > 1 and set(named) <= set(scored) and not (o.score or o.predicted):
        named = scored  # each has a score of its own
    elif namesake := _namesake(frame, plain, named, main or said):
        named = [namesake]
    found, by_fit = (named, False) if named else _by_value(frame, plain, said, main, a_number)
    if said and len(found) > 1:
        found = [n for n in found if frame.profile(n).labels.keys == said.labels.keys] or found
    if named and all(one_to_one(frame, found[0], name) for name in found[1:]):
        others = [n for n in plain if n != found[0] and rank(n, "actual") is not None]
        others = [
            n for n in others if frame.profile(n).is_two_way and not one_to_one(frame, n, found[0])
        ]
        if others and (merit(frame, found[0]) or 0) > 0:
            taken = (
                f"Took {quoted(found[0])} to be what really happened, and not {some(others, 3)}."
            )
            frame.note(taken, _CHANGE)
        return found[0]
    if len(found) == 1:
        yes_or_no = all(truth(key) is not None for key in frame.profile(found[0]).labels.keys[:9])
        feature = yes_or_no and len(names) > 4
        why = f", because it is the column that {quoted(main.name)} fits" if by_fit and main else ""
        note = Note(f"Took {quoted(found[0])} to be what really happened{why}.", _CHANGE)
        frame.note(Note(note, SECOND_FILE) if feature else note, warn=feature or by_fit)
        return found[0]
    if not names:
        raise InputError(
            f"No column of {quoted(frame.table.name)} says what really happened; it has "
            f"{some(frame.names)}.",
            Remedy("Name one", "actual"),
            Remedy("Or bring the outcomes from a second file", "labels"),
        )
    free = [
        name
        for name in free
        if len(free) > candidates.LOOKED_AT or frame.profile(name).kind != "date"
    ] or free
    others = [name for name in free if name not in [p.name for p in (said, main) if p]]
    remedies = [] if named or outcomes else [SECOND_FILE]
    raise ask(frame, "", found, others, *remedies)


def ask(
    frame: Frame, why: str, likely: Sequence[str], others: Sequence[str], *remedies: Remedy
) -> Question:
    """The likely columns come first, and then every other of their kind."""

    def kind(name: str) -> tuple[bool, bool]:
        seen = frame.profile(name)
        return seen.is_two_way, seen.is_two_way or seen.is_numeric

    kinds = set(map(kind, likely))
    alike = [n for n in others[: candidates.LOOKED_AT] if kind(n) in kinds] if likely else others
    question = Note(f"{why}Which column says what really happened?", *remedies)
    return Question(question, "actual", list(dict.fromkeys([*likely, *alike])))


def merit(frame: Frame, name: str) -> float | None:
    """How surely a column's name makes it the outcome. Lower is surer."""
    own = frame.columns.places[name].name
    claimed, scored = conventions.targets_named(frame.names)
    if says(own, "output") or says(own, "by-product"):
        scores, _, last = words(own).rpartition(" ")  # `prob1_outcome` beside `prob1`
        echoes = last in ("outcome", "actual") and scores in map(words, frame.names)
        return 1 if echoes and says(own, "probability") and frame.profile(name).is_two_way else None
    if words(own) in claimed or words(own) in {f"f {target}" for target in claimed}:  # SAS
        return -2 if words(own) in claimed else -1
    place = rank(own, "actual")
    if place is None or place > 2:
        if words(own) in scored:
            return 2.5
        seen = frame.profile(name)
        if place == 3 and seen.is_two_way and not is_event(seen):
            return 4.5  # a `class` of business and economy comes after `survived`
        return place if place is not None and seen.is_classes else None
    return None if words(own) == "obs" and frame.profile(name).is_row_counter else place


def _by_name(
    frame: Frame, names: list[str], said: Profile | None, main: Profile | None
) -> list[str]:
    def best(among: list[str]) -> list[str]:
        found = [name for name in among if merits[name] == min(map(merits.__getitem__, among))]
        if merits[found[0]] in (-2, 2.5):  # each has a prediction of its own
            return found
        return [name for name in found if frame.profile(name).is_two_way] or found

    def fits(name: str) -> bool:
        if said:
            return comparable(frame, name, said.name)
        return bool(main and main.is_share and frame.profile(name).is_two_way)

    merits = {name: place for name in names if (place := merit(frame, name)) is not None}
    if not merits:
        return []
    found, fitting = best(list(merits)), list(filter(fits, merits))
    if merits[found[0]] <= 0 or set(found) & set(fitting):
        return found
    if not fitting:  # a faint name with the wrong kind of values is a feature's
        return [] if merits[found[0]] == 5 and any(map(fits, unnamed(frame, names))) else found
    # The best name has the wrong kind of values for the prediction: `actual_loss` beside `is_bad`.
    return best(fitting) + [name for name in found if not said and frame.profile(name).is_classes]


def _namesake(frame: Frame, names: list[str], best: list[str], model: Profile | None) -> str | None:
    """The outcome that the model is named for: `churned` for `churn_prob`.

    It wins over a faint name such as `class`, and over the outcome of another prediction.
    """
    o = frame.options
    said = next(iter((*(o.predicted or ()), *(o.score or ()))), None)
    if said:
        paired_off = [n for n in names if subject(n) == subject(said) and merit(frame, n) == 1]
        if len(paired_off) == 1:
            return paired_off[0]
    if not (model and best) or (merit(frame, best[0]) or 0) < 3:
        return None
    found = [n for n in names if is_named_for(model.name, n) and frame.profile(n).is_two_way]
    found = [name for name in found if not is_cut_of(frame, model.name, name)]
    return found[0] if len(found) == 1 else None


def _by_value(
    frame: Frame, names: list[str], said: Profile | None, main: Profile | None, a_number: bool
) -> tuple[list[str], bool]:
    """The columns that could be it, and whether the model's fit picked them from others."""
    if said and (alike := [name for name in names if comparable(frame, name, said.name)]):
        return alike, False
    if named := [name for name in names[:50] if has_class_columns(frame, name)]:
        return named, False
    two_way = [name for name in names if frame.profile(name).is_two_way]
    if frame.options.task == "regression" or a_number:
        numeric = [name for name in names if frame.profile(name).is_numeric]
        near = [name for name in numeric if main and is_near(frame, main.name, name)]
        return near or numeric or two_way, bool(near) and len(numeric) > 1
    two_way = [name for name in two_way if frame.profile(name).distinct > 1] or two_way
    if len(two_way) == 1 and len(names) > 3:
        # Among many features, a lone two-way column may be one of them.
        return (two_way if is_event(frame.profile(two_way[0])) else []), False
    if two_way or said or (main and len(names) > 3):
        return two_way, False
    return [name for name in names if frame.profile(name).is_classes], False


def is_cut_of(frame: Frame, model: str, name: str) -> bool:
    """Whether one threshold on a score gives a two-way column exactly, in the sample."""
    if frame.profile(model).is_two_way or not frame.profile(name).is_two_way:
        return False
    scores, classes = paired(frame, model, name)
    both = 0 < classes.sum() < len(classes)
    return both and any(cuts.separates(way * scores, classes.astype(np.int32)) for way in (1, -1))


def is_event(seen: Profile) -> bool:
    return seen.distinct == 2 and by_meaning(*seen.labels.names[:2]) is not None
