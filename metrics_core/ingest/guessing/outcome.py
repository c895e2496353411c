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
from metrics_core.ingest.guessing.evidence import BEYOND_CHANCE, paired, strength
from metrics_core.ingest.profile import Profile
from metrics_core.notes import Note, Remedy

_CHANGE = Remedy("Change it", "actual")
_SECOND_FILE = Remedy("If the outcomes are in a second file, add it", "labels")
_ENOUGH = 30  # rows, below which a perfect split may be luck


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
    if not any(frame.profile(name).is_two_way for name in named) and o.task != "regression":
        incomplete.refuse_summary(frame, a_number)
    if not (named or outcomes or o.score or o.predicted):
        incomplete.refuse_without_forecast(frame, names)
    plain = [name for name in unnamed(frame, names) if not says(name, "output")]
    about = {subject(name) for name in scores if says(name, "output")} - {""}
    scored = [name for name in plain if subject(name) in about and frame.profile(name).is_two_way]
    if len(scored) > 1 and set(named) <= set(scored) and not (o.score or o.predicted):
        named = scored  # each has a score of its own
    found, by_fit = (named, False) if named else _by_value(frame, plain, said, main, a_number)
    if said and len(found) > 1:
        found = [n for n in found if frame.profile(n).labels.keys == said.labels.keys] or found
    if named and all(one_to_one(frame, found[0], name) for name in found[1:]):
        model = main or (said if said and said.is_two_way else None)
        if model is None or _merit(frame, found[0]) in (-2, -1, 0):
            return found[0]
        return _checked(frame, found[0], [name for name in plain if name != found[0]], model)
    if len(found) == 1:
        yes_or_no = all(truth(key) is not None for key in frame.profile(found[0]).labels.keys[:9])
        feature = yes_or_no and len(names) > 4
        why = f", because it is the column that {quoted(main.name)} fits" if by_fit and main else ""
        frame.note(
            f"Took {quoted(found[0])} to be what really happened{why}.",
            _CHANGE,
            *[Remedy("If it is only a feature, bring the outcomes from a second file", "labels")]
            * feature,
            warn=feature or by_fit,
        )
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
    raise _ask(frame, "", found, others, *[_SECOND_FILE] * (not (named or outcomes)))


def _ask(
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


def _merit(frame: Frame, name: str) -> float | None:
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
        return place if place is not None and frame.profile(name).is_classes else None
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

    merits = {name: merit for name in names if (merit := _merit(frame, name)) is not None}
    if not merits:
        return []
    found, fitting = best(list(merits)), list(filter(fits, merits))
    if merits[found[0]] <= 0 or set(found) & set(fitting):
        return found
    if not fitting:  # a faint name with the wrong kind of values is a feature's
        return [] if merits[found[0]] == 5 and any(map(fits, unnamed(frame, names))) else found
    # The best name has the wrong kind of values for the prediction: `actual_loss` beside `is_bad`.
    return best(fitting) + [name for name in found if not said and frame.profile(name).is_classes]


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
        return two_way * _is_event(frame.profile(two_way[0])), False
    if two_way or said or (main and len(names) > 3):
        return two_way, False
    return [name for name in names if frame.profile(name).is_classes], False


def _off_cut(frame: Frame, model: Profile, name: str) -> float:
    """The rows that the best cut of the score gets wrong, as a share of the smaller class."""
    scores, classes = paired(frame, model.name, name)
    smaller = min(classes.sum(), len(classes) - classes.sum())
    if model.is_two_way or not smaller or not frame.profile(name).is_two_way:
        return np.inf
    return float(
        min(cuts.closest(s * scores, classes.astype(np.int32))[1] for s in (1, -1)) / smaller
    )


def _is_event(seen: Profile) -> bool:
    return seen.distinct == 2 and by_meaning(*seen.labels.names[:2]) is not None


def _checked(frame: Frame, chosen: str, others: list[str], model: Profile) -> str:
    """`label`, `class` and `target` also name features and predictions, so the values are heard."""
    own, score, a_number = frame.profile(chosen), quoted(model.name), False
    if own.is_two_way:
        others = [
            n for n in others if frame.profile(n).is_two_way and not one_to_one(frame, chosen, n)
        ]
    elif own.is_numeric and not model.is_share and rank(model.name, "predicted") is not None:
        others, a_number = [name for name in others if is_near(frame, model.name, name)], True
    else:
        return chosen
    if not (rows := len(paired(frame, model.name, chosen)[0])):
        return chosen
    link = {name: strength(frame, model.name, name) for name in (chosen, *others)}
    if link[chosen] > BEYOND_CHANCE and rows >= _ENOUGH and _off_cut(frame, model, chosen) > 0.1:
        others = [name for name in others if _off_cut(frame, model, name) > 0]  # or it is predicted
    others.sort(key=lambda name: -link[name])
    namesakes = [name for name in others if is_named_for(model.name, name)]
    named = namesakes or [name for name in others if rank(name, "actual") is not None]
    linked = [name for name in others if link[name] > BEYOND_CHANCE]
    fitting, unlinked = [name for name in named if name in linked], link[chosen] < BEYOND_CHANCE

    def instead(sure: list[str], likely: list[str], why: str, by_fit: bool) -> str:
        if len(sure) != 1:
            raise _ask(frame, f"{why}. ", [*likely, chosen], others)
        frame.note(
            f"Took {quoted(sure[0])} to be what really happened: {why}.", _CHANGE, warn=by_fit
        )
        return sure[0]

    doubt, off_cut = "", _off_cut(frame, model, chosen)
    if off_cut == 0:
        cut = f"{quoted(chosen)} is exactly a cut of {score}, as a prediction is"
        if real := [name for name in named if _off_cut(frame, model, name) > 0]:
            return instead([name for name in real if name in linked], real, cut, len(real) > 1)
        if rows >= _ENOUGH and linked and words(chosen) not in ("y", "target", "outcome"):
            return instead([], linked, cut, True)
        if rows >= _ENOUGH:
            frame.note(f"{cut}.", Remedy("If it is one, name what happened", "actual"), warn=True)
    elif a_number:
        if linked and not is_near(frame, model.name, chosen):
            return instead(linked * unlinked, linked, f"{score} is far from {quoted(chosen)}", True)
        named = linked
        if linked and link[linked[0]] > link[chosen] and _merit(frame, chosen) != 1:
            doubt = f", though {score} follows {quoted(linked[0])} more closely"
    elif not is_named_for(model.name, chosen) and (unlinked or _merit(frame, chosen) != 1):
        stronger = [name for name in fitting if link[name] > link[chosen]]
        meaningless = own.distinct == 2 and not _is_event(own)
        if stronger and (namesakes or (unlinked and meaningless)):
            why = f"{score} follows it more closely than {quoted(chosen)}"
            return instead(stronger, stronger, why, True)
        # Confidence in a predicted class follows neither column.
        unheard = unlinked and (namesakes or (model.is_share and model.finite.min() >= 0.5))
        if stronger or (fitting and (namesakes or off_cut <= 0.1)) or (named and unheard):
            return instead([], fitting or named, f"More than one column fits {score}", True)
        if linked and unlinked:
            why = f"{score} has no clear link to {quoted(chosen)}"
            if meaningless:
                return instead([], linked, why, True)
            named, doubt = linked, f", though {why}"
        elif (_merit(frame, chosen) or 0) >= 3:
            # A name such as `event` or `class` is too faint to outweigh a column that is like it.
            alike = [
                name
                for name in linked
                if name in named
                or strength(frame, name, chosen) > 0.5 * rows**0.5
                or (link[name] > link[chosen] and _is_event(frame.profile(name)))
            ]
            if alike := [name for name in alike if not says(name, "sex")]:
                named, doubt = alike, f", which {score} also fits"
    if named:
        taken = f"Took {quoted(chosen)} to be what really happened, and not {some(named, 3)}"
        frame.note(f"{taken}{doubt}.", _CHANGE, warn=bool(doubt))
    return chosen
