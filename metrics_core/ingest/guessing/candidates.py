"""Which columns could be a model's output."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.ingest import conventions
from metrics_core.ingest.cells.labels import by_meaning
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.columns import Columns
from metrics_core.ingest.conventions import is_about, rank, ranked, says, subject, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing.evidence import SUSPECT, strength
from metrics_core.ingest.table import Table
from metrics_core.notes import Remedy
from metrics_core.options import SECOND_FILES, Options
from metrics_core.predictions import Predictions

LOOKED_AT = 200  # in a wider table, only columns with telling names are candidates


def free_columns(frame: Frame, *taken: str) -> list[str]:
    """The columns that have no role yet and are not ids."""
    o, places = frame.options, frame.columns.places
    given = {o.actual, o.amount, o.count, o.weight, o.id, o.date, o.today_column, o.models_in}
    given |= {o.group}
    given |= {*taken, *(o.score or ()), *(o.predicted or ()), *(o.segment or ())}
    given |= {name for name in o.keep or () if name in places and frame.profile(name).is_numeric}
    stacked = [part for role, part in frame.columns.joined.items() if role not in SECOND_FILES]
    names = [n for n in places if n not in given and places[n].part not in stacked]
    predicted = conventions.targets_named(frame.names)[0] - {"id"}  # as `category_id` may be
    names = [name for name in names if rank(name, "id") is None or words(name) in predicted]
    if names[:1] == [first := frame.names[0]] and not conventions.is_known(first):
        seen = frame.profile(first)
        no_name = frame.table.headings.get(first) == "" and not seen.is_fractional
        if seen.is_row_counter or (no_name and not seen.is_classes):
            return names[1:]
    return names


def outputs_for(frame: Frame, actual: str) -> list[str]:
    """The free columns, with those named for this outcome first and none named for another."""
    names = free_columns(frame, actual)
    own = [name for name in names if is_about(name, actual)]
    others = (n for n in frame.names if rank(n, "actual") == 1 or (own and not says(n, "output")))
    theirs = set(map(subject, others)) - {"", subject(actual)}
    rest = [name for name in names if not (says(name, "output") and subject(name) in theirs)]
    return list(dict.fromkeys([*own, *rest]))


def unnamed(frame: Frame, names: Sequence[str]) -> list[str]:
    """The columns worth judging by their values alone."""
    sizes = ("amount", "count", "weight")
    names = [n for n in names[:LOOKED_AT] if all(rank(n, role) is None for role in sizes)]
    return [n for n in names if not says(n, "by-product") and not frame.profile(n).is_row_counter]


def likely_id(table: Table, besides: str = "") -> str | None:
    """The column that is named like an id and tells most rows apart; a saved index comes last."""
    names = [n for n in table.columns if n != besides and rank(n, "id") is not None][:10]
    real = [name for name in names if says(name, "key")] or [n for n in names if says(n, "row")]
    return max(real, key=lambda name: table.profile(name).variety, default=None)


def _label_is_prediction(frame: Frame) -> bool:
    """PyCaret 2 adds `Label` and `Score`, where `Label` is what the model said."""
    columns = frame.table.columns
    if "Label" not in columns or frame.options.actual == "Label" or ranked(columns, "predicted"):
        return False
    label, scored = frame.profile("Label"), [name for name in columns if name.startswith("Score")]
    if scored != ["Score"]:
        last = all(name in scored for name in columns[columns.index("Label") + 1 :])
        return (
            last
            and columns[0] != "Label"
            and bool(scored or frame.options.actual or label.is_fractional)
        )
    if not (score := frame.profile("Score")).is_share:
        return False
    high = score.numbers.values >= 0.5
    follows = label.distinct == 2 and len(set(zip(label.labels.codes, high, strict=True))) == 2
    return bool(score.finite.min() >= 1 / max(label.distinct, 2) or follows) and any(
        name != "Label" and comparable(frame, name, "Label") for name in unnamed(frame, columns)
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


def is_near(frame: Frame, predicted: str, actual: str) -> bool:
    """Whether one column's usual miss is no worse than always guessing the other's median."""
    said, truth = frame.profile(predicted), frame.profile(actual)
    if not (said.is_numeric and truth.is_numeric) or len(said.cells) != len(truth.cells):
        return False
    x, y = said.numbers.values, truth.numbers.values
    both = (np.abs(x) < 1e150) & (np.abs(y) < 1e150)
    x, y = x[both], y[both]
    return bool(both.any() and np.median(np.abs(x - y)) <= np.abs(y - np.median(y)).mean())


def named_predictions(frame: Frame, names: Sequence[str]) -> list[str]:
    # Orange names the predicted class after the model, and its probabilities `model (class)`.
    own = [name for name in names if frame.columns.places[name].name == name]
    models = Counter(name.rpartition(" (")[0] for name in own if not name.endswith(" (2)"))
    found = ranked(names, "predicted") + [name for name in names if models[name] > 1]
    return [*found, "Label"] if "Label" in names and _label_is_prediction(frame) else found


def predicted_classes(frame: Frame, actual: str) -> list[str]:
    """Columns that may hold a predicted class, the likeliest first."""
    names, keys = outputs_for(frame, actual), set(frame.profile(actual).labels.keys)

    def shares_labels(name: str) -> bool:
        said = frame.profile(name)
        if said.is_fractional or said.vector:
            return False
        common = [code for code, label in enumerate(said.labels.keys) if label in keys]
        mostly = not said.is_numeric and np.isin(said.labels.codes, common).mean() > 0.5
        return bool(2 * len(common) > said.distinct or mostly)

    def in_other_words(name: str) -> bool:
        """`scored_by` and `prediction_date` may have two values too."""
        said = frame.profile(name)
        if not said.is_two_way or said.kind == "date":
            return False
        if score is None or not rank(name, "predicted") or comparable(frame, name, actual):
            return True
        if said.distinct > 2:  # approve, review and decline are decisions, and not classes
            return False
        too_few = said.distinct > 1 and len(said.cells) < 30
        return too_few or any(strength(frame, name, n) > SUSPECT for n in (score.name, actual))

    score = next(map(frame.profile, scores(frame, actual)), None)
    named = dict.fromkeys(named_predictions(frame, names))
    if found := [name for name in named if shares_labels(name) or in_other_words(name)]:
        # Spark gives the class twice: by its number, and by its name.
        twins = [n for n in found if shares_labels(n) and one_to_one(frame, n, found[0])]
        return list(dict.fromkeys([*twins[:1], *found]))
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
    return [n for n in unnamed(frame, outputs_for(frame, actual)) if comparable(frame, n, actual)]


def scores(frame: Frame, actual: str) -> list[str]:
    """Columns whose names and values suit a score, the likeliest first."""

    def suits(name: str) -> bool:
        seen = frame.profile(name)
        if seen.vector or seen.kind != "number":
            return bool(seen.vector) and not says(name, "class list")
        says_score = rank(name, "predicted") is None or says(name, "probability")
        return seen.is_fractional or seen.distinct > 2 or (says_score and rank(name, "score") != 5)

    names = [name for name in outputs_for(frame, actual) if not says(name, "by-product")]
    found = [name for name in ranked(names, "score")[:50] if suits(name)]
    # Among vague names, values from 0 to 1 come first, since `credit_score` may be a feature.
    return sorted(
        found, key=lambda n: (min(rank(n, "score") or 0, 3), not frame.profile(n).is_share)
    )


def unnamed_scores(frame: Frame, actual: str) -> list[str]:
    """Those from 0 to 1 first."""
    profiles = map(frame.profile, unnamed(frame, outputs_for(frame, actual)))
    numeric = [p for p in profiles if p.is_fractional or (p.is_numeric and p.distinct > 2)]
    return [p.name for p in sorted(numeric, key=lambda p: not p.is_share)]


def unnamed_shares(frame: Frame, actual: str) -> list[str]:
    return [name for name in unnamed_scores(frame, actual) if frame.profile(name).is_share]


def predicted_numbers(frame: Frame, actual: str) -> list[str]:
    """Columns that may hold a predicted number: by name, or else by being of the actual's size."""
    names = [name for name in outputs_for(frame, actual) if not says(name, "by-product")]
    plain = (f"p {words(actual)}", "score", "label")
    named = ranked(names, "predicted") + [name for name in names if words(name) in plain]
    if named := [n for n in named if frame.profile(n).is_numeric and not says(n, "bound")]:
        return named
    near = [name for name in unnamed(frame, names) if is_near(frame, name, actual)]
    central = [name for name in near if not says(name, "bound")]
    return central or near


def ask_for_prediction(
    frame: Frame, actual: str, likely: Sequence[str] = (), *, binary: bool = False
) -> InputError:
    """`predicted` takes a score too, so with classes among the choices it is the one asked for."""
    seen = map(frame.profile, [*likely, *free_columns(frame, actual)[:LOOKED_AT]])
    fitting = {p.name: p for p in seen if p.is_numeric or p.vector or p.is_classes}
    if not fitting:
        return InputError(
            f"No column of {quoted(frame.table.name)} holds a prediction of {quoted(actual)}; it "
            f"has {some(frame.names)}. Add the model's scores.",
            Remedy("Or name their column", "score"),
            Remedy("Name a predicted class", "predicted"),
        )
    classes = [
        name for name, p in fitting.items() if p.is_two_way or comparable(frame, name, actual)
    ]
    if binary and not classes:
        return Question("Which column holds the model's score?", "score", list(fitting))
    return Question("Which column holds the model's prediction?", "predicted", list(fitting))


def note_rivals(frame: Frame, actual: str, names: Sequence[str], option: str) -> None:
    """The first was chosen. That is a warning if only its place in the file says so."""
    chosen, role = names[0], "score" if option == "score" else "predicted"
    if not (rivals := [name for name in names[1:] if not one_to_one(frame, name, chosen)]):
        return
    merits = [(rank(name, role), is_about(name, actual)) for name in (chosen, *rivals)]
    why = ", only because it comes first" if merits[0] in merits[1:] else ""
    # `baseline_prob` says no more than `new_score` does about which model is on trial.
    one_of_several = role == "score" and merits[0] in ((2, False), (3, False))
    if one_of_several and any(says(name, "output") for name in rivals):
        why = why or ", though its name does not show it to be the main one"
    frame.note(
        f"Used {quoted(chosen)} as the prediction{why}. {some(rivals)} may be from "
        f"{'another model' if len(rivals) == 1 else 'other models'}.",
        Remedy("To compare, name each", option),
        warn=bool(why),
        code="other_models",
    )


def of_rival(frame: Frame) -> list[str]:
    part = frame.columns.joined.get("rival")
    return [name for name, place in frame.columns.places.items() if place.part is part]


def with_rivals(frame: Frame, chosen: Sequence[str], candidates: Sequence[str]) -> list[str]:
    """The chosen predictions and, unless one is named, that of each rival's file or rows."""
    places, found = frame.columns.places, list(chosen)
    parts = [part for role, part in frame.columns.joined.items() if role != "labels"]
    if any(places[name].part in parts for name in chosen):
        return found
    for part in parts:
        theirs = [name for name in places if places[name].part is part]
        namesakes = [name for name in theirs if places[name].name == chosen[0]]
        likely = namesakes or [name for name in candidates if name in theirs] or theirs
        if len(likely) != 1 and likely is theirs:
            raise InputError(
                f"Which column of the second file is its prediction is unclear: {some(theirs)}.",
                Remedy("Name both models' scores", "score"),
                Remedy("Or name their predictions", "predicted"),
            )
        found.append(likely[0])
    return found


def could_be_rival(table: Table, predictions: Predictions, name: str) -> bool:
    """Whether a column's name or values are like those of another model's predictions."""
    main, column = predictions.model, table.profile(name)
    frame = Frame(Columns(table, None), Options())
    named = rank(name, "predicted" if main.kind == "class" else "score") is not None
    beside = [n for n in (predictions.columns.get("actual"), main.name) if n in table.columns]
    if main.kind == "class":
        return column.is_classes and (named or any(comparable(frame, name, n) for n in beside))
    if not column.is_numeric or rank(name, "id") is not None:
        return False
    if main.kind == "number":
        return named or any(is_near(frame, name, other) for other in beside)
    within = main.values.min() <= np.median(column.finite) <= main.values.max()
    alike = within and column.distinct > 2 and not main.is_probability
    return bool(named or alike or (column.is_share and column.is_fractional))
