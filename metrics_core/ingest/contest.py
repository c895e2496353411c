"""Checking a column that is only loosely named as the outcome against the others that could be."""

import re
from collections.abc import Sequence

import numpy as np

from metrics_core.errors import Question
from metrics_core.ingest import conventions, cuts, roles
from metrics_core.ingest.cells.labels import by_meaning
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.profile import Profile
from metrics_core.predictions import Floats

_BEYOND_CHANCE = 3.0  # standard errors
_ENOUGH = 30  # rows, below which a perfect split may be luck


def confirm(frame: Frame, chosen: str, names: Sequence[str], model: Profile | None) -> str:
    """`label`, `class` and `target` also name features and predictions, so the values decide."""
    others = [n for n in roles.unnamed(names) if n != chosen and not conventions.is_output(n)]
    if model is None or len(model.cells) != len(frame.profile(chosen).cells):
        return chosen
    others = [name for name in others if len(frame.profile(name).cells) == len(model.cells)]
    if frame.profile(chosen).is_two_way:
        others = [n for n in others if frame.profile(n).is_two_way]
        others = [n for n in others if not roles.one_to_one(frame, chosen, n)]
        return _among_classes(frame, chosen, others, model)
    if frame.profile(chosen).is_numeric and conventions.rank(model.name, "predicted") is not None:
        return _among_numbers(frame, chosen, others, model)
    return chosen


def _pair(model: Profile, column: Profile) -> tuple[Floats, Floats]:
    """Both as numbers, where both are known. Two classes are 0 and 1."""

    def numbers(profile: Profile) -> Floats:
        if not profile.is_two_way:
            return profile.numbers.values
        codes = profile.labels.codes
        sizes = np.bincount(codes[codes >= 0])
        return np.where((codes < 0) & (len(sizes) > 1), np.nan, codes == sizes.argmax())

    x, y = numbers(model), numbers(column)
    known = np.isfinite(x) & np.isfinite(y)
    return x[known], y[known]


def _link(model: Profile, column: Profile) -> float:
    """Their rank correlation, either way, in standard errors from none."""
    ranks = []
    for values in _pair(model, column):
        _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return 0.0
        ranks.append((np.cumsum(sizes) - sizes / 2)[places])
    return float(abs(np.corrcoef(ranks[0], ranks[1])[0, 1]) * np.sqrt(len(ranks[0]) - 1))


def _off_cut(model: Profile, column: Profile) -> float:
    """The rows that the best cut of the score gets wrong, as a share of the smaller class."""
    scores, classes = _pair(model, column)
    smaller = min(classes.sum(), len(classes) - classes.sum())
    if model.is_two_way or not smaller:
        return np.inf
    flags = classes.astype(np.int32)
    return min(cuts.closest(sign * scores, flags)[1] for sign in (1, -1)) / smaller


def _is_named_for(model: str, name: str) -> bool:
    """As `churn_prob` is for `churned` or `is_churn`."""
    own, other = (
        re.sub(r"^(?:has|was|did|will) | (?:flag|ind|yn)$", "", conventions.stem(text))
        for text in (model, name)
    )
    short, long = sorted((own, other), key=len)
    return len(short) > 2 and long.startswith(short.rstrip("e")) and len(long) - len(short) <= 5


def _among_classes(frame: Frame, chosen: str, others: list[str], model: Profile) -> str:
    own, score = frame.profile(chosen), quoted(model.name)
    link = {name: _link(model, frame.profile(name)) for name in (chosen, *others)}
    others = sorted(others, key=lambda name: -link[name])
    namesakes = [name for name in others if _is_named_for(model.name, name)]
    named = namesakes or [name for name in others if conventions.rank(name, "actual") is not None]
    linked = [name for name in others if link[name] > _BEYOND_CHANCE]
    fitting = [name for name in named if name in linked]
    off_cut = _off_cut(model, own)

    if off_cut == 0 and (real := [n for n in named if _off_cut(model, frame.profile(n)) > 0]):
        why = f"{quoted(chosen)} is exactly a cut of {score}, as a prediction is"
        return _instead(frame, [n for n in real if n in linked], [*real, chosen], why)
    if off_cut == 0 and len(_pair(model, own)[0]) >= _ENOUGH:
        cut = f"{quoted(chosen)} is exactly a cut of {score}, so it may be the model's prediction"
        if linked and conventions.words(chosen) in ("label", "class"):
            raise _ask(cut, [*linked, chosen])
        frame.note(f"{cut}. If so, name what really happened with --actual.", warn=True)
    elif not _is_named_for(model.name, chosen):
        unlinked = link[chosen] < _BEYOND_CHANCE
        stronger = [name for name in fitting if link[name] > link[chosen]]
        meaningless = own.distinct == 2 and by_meaning(*own.labels.names[:2]) is None
        if stronger and (namesakes or (unlinked and meaningless)):
            why = f"{score} follows it more closely than {quoted(chosen)}"
            return _instead(frame, stronger, [*stronger, chosen], why)
        # Confidence in a predicted class follows neither column.
        confidence = model.is_share and model.finite.min() >= 0.5
        if stronger or (fitting and (namesakes or off_cut <= 0.1)):
            raise _ask(f"More than one column fits {score}", [*fitting, chosen])
        if named and unlinked and (namesakes or confidence):
            raise _ask(f"More than one column fits {score}", [*named, chosen])
        if linked and unlinked:
            why = f"{score} has no clear link to {quoted(chosen)}"
            if meaningless:
                raise _ask(why, [*linked, chosen])
            _runner_up(frame, chosen, linked, f", though {why}")
            return chosen
    if named:
        _runner_up(frame, chosen, named)
    return chosen


def _among_numbers(frame: Frame, chosen: str, others: list[str], model: Profile) -> str:
    if model.is_share or not model.is_numeric:
        return chosen
    link = {
        n: _link(model, frame.profile(n)) for n in others if roles.is_near(frame, model.name, n)
    }
    fitting = sorted((n for n in link if link[n] > _BEYOND_CHANCE), key=lambda n: -link[n])
    if not fitting:
        return chosen
    own = _link(model, frame.profile(chosen))
    if not roles.is_near(frame, model.name, chosen):
        why = f"{quoted(model.name)} is far from {quoted(chosen)}"
        return _instead(frame, fitting if own < _BEYOND_CHANCE else [], [*fitting, chosen], why)
    closer = f", though {quoted(model.name)} follows {quoted(fitting[0])} more closely"
    _runner_up(frame, chosen, fitting, closer * (link[fitting[0]] > own))
    return chosen


def _instead(frame: Frame, sure: list[str], choices: list[str], why: str) -> str:
    if len(sure) != 1:
        raise _ask(why, choices)
    frame.note(
        f"Took {quoted(sure[0])} to be what really happened: {why}. Change it with --actual."
    )
    return sure[0]


def _ask(why: str, choices: list[str]) -> Question:
    return Question(f"{why}. Which column says what really happened?", "actual", choices)


def _runner_up(frame: Frame, chosen: str, others: list[str], doubt: str = "") -> None:
    frame.note(
        f"Took {quoted(chosen)} to be what really happened, and not {some(others, 3)}{doubt}. "
        "Change it with --actual.",
        warn=bool(doubt),
    )
