"""Which columns could be a model's output."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.ingest import conventions
from metrics_core.ingest.cells.labels import by_meaning
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.conventions import rank, ranked, words
from metrics_core.ingest.frame import Frame
from metrics_core.predictions import Model

UNNAMED_LOOKED_AT = 200  # in a wider table, only columns with telling names are candidates


def free_columns(frame: Frame, *taken: str) -> list[str]:
    """The columns that have no role yet and are not ids."""
    o = frame.options
    given = {o.actual, o.amount, o.count, o.weight, o.id, o.date, *taken}
    given |= {*(o.score or ()), *(o.predicted or ()), *(o.segment or ())}
    names = [name for name in frame.columns if name not in given and rank(name, "id") is None]
    first = frame.columns[0]
    if names[:1] == [first] and not conventions.is_known(first):
        profile = frame.profile(first)
        unnamed = frame.table.headings.get(first) == "" and not profile.is_fractional
        if profile.is_row_counter or (unnamed and not profile.is_classes):
            return names[1:]
    return names


def unnamed(names: Sequence[str]) -> list[str]:
    """The columns worth judging by their values alone."""
    others = ("amount", "count", "weight")
    return [n for n in names[:UNNAMED_LOOKED_AT] if all(rank(n, role) is None for role in others)]


def label_is_prediction(frame: Frame) -> bool:
    """PyCaret 2 appends `Label` and `Score`, where `Label` is what the model said."""
    columns = frame.table.columns
    if "Label" not in columns[1:] or frame.options.actual == "Label":
        return False
    after = columns[columns.index("Label") + 1 :]
    if not all(name.startswith("Score") for name in after) or ranked(columns, "predicted"):
        return False
    label = frame.profile("Label")
    if after != ("Score",):
        return bool(after or frame.options.actual or label.is_fractional)
    score = frame.profile("Score")
    if not score.is_share:
        return False
    high = score.numbers.values >= 0.5
    follows = label.distinct == 2 and len(set(zip(label.labels.codes, high, strict=True))) == 2
    rivals = (name for name in unnamed(columns) if name != "Label")
    return bool(score.finite.min() >= 1 / max(label.distinct, 2) or follows) and any(
        comparable(frame, name, "Label") for name in rivals
    )


def comparable(frame: Frame, name: str, predicted: str) -> bool:
    """Whether two columns could hold the same classes."""
    one, other = frame.profile(name), frame.profile(predicted)
    if not one.is_classes:
        return False
    keys, said = set(one.labels.keys), set(other.labels.keys)
    if 2 * len(keys & said) > len(keys | said) or (len(keys) == 2 and said <= keys):
        return True
    pairs = (one.labels.names, other.labels.names)
    return all(len(pair) == 2 and by_meaning(*pair) is not None for pair in pairs)


def one_to_one(frame: Frame, name: str, other: str) -> bool:
    """Whether two columns say the same thing, perhaps in different words."""
    a, b = frame.profile(name), frame.profile(other)
    if not (a.is_classes and b.is_classes) or len(a.cells) != len(b.cells):
        return False
    pairs = set(zip(a.labels.codes.tolist(), b.labels.codes.tolist(), strict=True))
    return len(pairs) == len({x for x, _ in pairs}) == len({y for _, y in pairs})


def named_predictions(frame: Frame, names: Sequence[str]) -> list[str]:
    # Orange names the predicted class after the model, and its probabilities `model (class)`.
    models = Counter(name.rpartition(" (")[0] for name in names if not name.endswith(" (2)"))
    found = ranked(names, "predicted") + [name for name in names if models[name] > 1]
    return found + ["Label"] * ("Label" in names and label_is_prediction(frame))


def predicted_classes(frame: Frame, actual: str) -> list[str]:
    """Columns that may hold a predicted class, the likeliest first."""
    names = free_columns(frame, actual)
    keys = set(frame.profile(actual).labels.keys)

    def suits(name: str) -> bool:
        said = frame.profile(name)
        shared = not said.is_fractional and 2 * len(keys & set(said.labels.keys)) > said.distinct
        return said.is_two_way or shared

    found = [name for name in dict.fromkeys(named_predictions(frame, names)) if suits(name)]
    if found:
        return found
    score = next(map(frame.profile, scores(frame, actual)), None)
    confident = score is not None and score.is_share and score.finite.min() >= 0.5
    # Beside a true label, a plain `label` is the model's, as text classifiers write it.
    return [
        name
        for name in names
        if words(name) in ("label", "class")
        and (comparable(frame, name, actual) or (confident and frame.profile(name).is_two_way))
        and not one_to_one(frame, name, actual)
    ]


def unnamed_classes(frame: Frame, actual: str) -> list[str]:
    return [n for n in unnamed(free_columns(frame, actual)) if comparable(frame, n, actual)]


def scores(frame: Frame, actual: str) -> list[str]:
    """Columns whose names and values suit a score, the likeliest first."""

    def suits(name: str) -> bool:
        profile = frame.profile(name)
        if profile.vector:
            return True
        if not profile.is_numeric or profile.kind != "number":
            return False
        says_score = rank(name, "predicted") is None or conventions.says_probability(name)
        return (
            profile.is_fractional
            or profile.distinct > 2
            or (says_score and rank(name, "score") != 5)
        )

    found = [name for name in ranked(free_columns(frame, actual), "score")[:50] if suits(name)]
    # A vague name with values from 0 to 1 beats a vague name without: `credit_score` is a feature.
    return sorted(
        found,
        key=lambda name: (min(rank(name, "score") or 0, 3), not frame.profile(name).is_share),
    )


def unnamed_scores(frame: Frame, actual: str) -> list[str]:
    profiles = [frame.profile(name) for name in unnamed(free_columns(frame, actual))]
    numeric = [p for p in profiles if p.is_fractional or (p.is_numeric and p.distinct > 2)]
    return [p.name for p in [p for p in numeric if p.is_share] or numeric]


def predicted_numbers(frame: Frame, actual: str) -> list[str]:
    """Columns that may hold a predicted number: by name, or else by being of the actual's size."""
    names = free_columns(frame, actual)
    named = ranked(names, "predicted") + [n for n in names if words(n) in ("score", "label")]
    named = [name for name in named if frame.profile(name).is_numeric]
    bounds = {"lower", "upper", "lo", "hi", "low", "high", "std", "se", "error", "residual"}
    if named := [name for name in named if bounds.isdisjoint(words(name).split())]:
        return named
    return [name for name in unnamed(names) if is_near(frame, name, actual)]


def is_near(frame: Frame, predicted: str, actual: str) -> bool:
    """Whether one column's usual miss is no worse than always guessing the other's median."""
    said, truth = frame.profile(predicted), frame.profile(actual)
    if not (said.is_numeric and truth.is_numeric) or len(said.cells) != len(truth.cells):
        return False
    x, y = said.numbers.values, truth.numbers.values
    both = (np.abs(x) < 1e150) & (np.abs(y) < 1e150)
    x, y = x[both], y[both]
    return bool(both.any() and np.median(np.abs(x - y)) <= np.abs(y - np.median(y)).mean())


def ask_for_prediction(frame: Frame, actual: str, option: str, likely: Sequence[str]) -> InputError:
    choices = likely or free_columns(frame, actual)
    if option == "score":
        choices = [name for name in choices[:UNNAMED_LOOKED_AT] if frame.profile(name).is_numeric]
    if not choices:
        return InputError(
            f"No column of {quoted(frame.table.name)} holds a prediction of {quoted(actual)}; it "
            f"has {some(frame.columns)}. Add the model's scores, or name their column with --score "
            "or --predicted."
        )
    what = "score" if option == "score" else "prediction"
    return Question(f"Which column holds the model's {what}?", option, choices)


def note_rivals(frame: Frame, chosen: Sequence[str], candidates: Sequence[str], flag: str) -> None:
    if rivals := [name for name in candidates if name not in chosen]:
        frame.note(
            f"Used {quoted(chosen[0])} as the prediction. {some(rivals)} may be from "
            f"{'another model' if len(rivals) == 1 else 'other models'}: to compare, name each "
            f"with {flag}."
        )


def with_rival(
    frame: Frame, chosen: Sequence[str], candidates: Sequence[str], rivals: Sequence[str]
) -> list[str]:
    """The chosen predictions, and one from the file of a rival model if none of them is."""
    if not rivals or set(chosen) & set(rivals):
        return list(chosen)
    namesakes = [name for name in rivals if frame.places[name].name == chosen[0]]
    found = namesakes or [name for name in candidates if name in rivals] or rivals
    if len(found) > 1 and found is rivals:
        raise InputError(
            f"Which column of the second file is its prediction is unclear: {some(list(rivals))}. "
            "Name both models' columns with --score or --predicted."
        )
    return [*chosen, found[0]]


def check_reversed(names: Sequence[str], models: Sequence[Model]) -> None:
    """Only a rival's score can be turned round on its own."""
    rivals = [model.name for model in models[1:] if model.kind == "score"]
    for name in names:
        if name == models[0].name and models[0].kind == "score":
            raise InputError(
                f"{quoted(name)} is the main model, and --reverse is for its rivals. If its low "
                "scores mean positive, say so with --lower-is-positive."
            )
        if name not in rivals:
            remedy = f"Choose from: {some(rivals)}." if rivals else "Name both models with --score."
            raise InputError(
                f"{quoted(name)} is not a rival model's score, so it cannot be reversed. {remedy}"
            )
