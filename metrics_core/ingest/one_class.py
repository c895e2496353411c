"""One of several classes against the rest, from predictions whose file is no longer there."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import InputError
from metrics_core.formats import counted
from metrics_core.ingest import conventions
from metrics_core.ingest.cells.labels import UNDECIDED, key
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.cuts import find_cut
from metrics_core.predictions import LeftOut, Model, Predictions


def against_the_rest(several: Predictions, label: str) -> Predictions:
    """What `load(file, task="binary", positive=label)` gives for the same rows."""
    code = several.labels.index(label)
    occurring = [several.labels[c] for c in np.flatnonzero(np.bincount(several.actual))]
    # A model that answers "unsure" has neither flagged the case nor passed it.
    undecided = [key(name) in UNDECIDED and name not in occurring for name in several.labels]
    meaning = np.where(undecided, -1, np.arange(len(several.labels)) == code).astype(np.int32)
    classes = [model for model in several.models if model.kind == "class"]
    flags = {model.name: meaning[model.values] for model in classes}
    models = [
        Model(model.name, "class", flags[model.name] == 1, origin=model.class_origins[code])
        for model in classes
    ]
    scores = [_score(m, code, label) for m in several.models if m.kind == "probabilities"]
    models[: len(scores)] = scores  # a score stands in for its own predicted class

    others = [name for name in occurring if name != label]
    notes = [*several.notes, f"{quoted(label)} is set against all the other classes together."]
    roles: dict[str, Any] = {"score": [model.name for model in scores]}
    reading: dict[str, Any] = {"task": "binary", "positive": label}
    if scores and scores[0].origin and scores[0].origin.divisor == 100:
        reading["score_is"] = "percent"
    amount = several.amount
    if amount is None and (name := _kept_amount(several)):
        amount, roles["amount"] = several.kept[name].to_numpy(float), name
    one = replace(
        several,
        task="binary",
        actual=several.actual == code,
        models=tuple(models),
        labels=(others[0] if len(others) == 1 else f"not {label}", label),
        amount=amount,
        lower_is_positive=bool(scores and several.options.get("lower_is_positive")),
        columns={role: names for role, names in {**several.columns, **roles}.items() if names},
        options={**several.options, **roles, **reading},
        notes=tuple(notes),
    )
    if scores and classes:
        one = _with_cut(one, classes[0].name, flags[classes[0].name], len(occurring))
    for model in models[len(scores) :]:
        if not (known := flags[model.name] >= 0).all():
            one = _only(one, known, f"{quoted(model.name)} is missing")
            flags = {name: codes[known] for name, codes in flags.items()}
    return one


def _score(model: Model, code: int, label: str) -> Model:
    origin, values = model.class_origins[code], np.ascontiguousarray(model.values[:, code])
    if origin is None:
        raise InputError(f"The model gives no probability for {quoted(label)}. Choose another.")
    return Model(
        origin.column, "score", values, bool(0 <= values.min() <= values.max() <= 1), origin
    )


def _kept_amount(several: Predictions) -> str | None:
    names = conventions.ranked(several.kept, "amount") if "amount" not in several.options else []
    columns = ((name, several.kept[name]) for name in names)
    return next((n for n, c in columns if c.dtype.kind in "iuf" and np.isfinite(c).all()), None)


def _with_cut(one: Predictions, said: str, flags: NDArray[np.int32], classes: int) -> Predictions:
    notes, warnings = list(one.notes), list(one.warnings)

    def note(text: str, *, warn: bool = False) -> None:
        notes.append(text)
        warnings.extend([text] * warn)

    cut = find_cut(one.model, said, flags, classes, one.lower_is_positive, note)
    return replace(one, cut=cut, notes=tuple(notes), warnings=tuple(warnings))


def _only(one: Predictions, used: NDArray[np.bool_], reason: str) -> Predictions:
    if not used.any():
        raise InputError(f"No row can be used: in every one, {reason}.")
    arrays = {name: getattr(one, name) for name in ("actual", "amount", "count", "weight")}
    gone = one.numbers_of(np.flatnonzero(~used)).astype(np.int64)
    return replace(
        one,
        **{name: values[used] for name, values in arrays.items() if values is not None},
        models=tuple(replace(model, values=model.values[used]) for model in one.models),
        kept={name: column[used].reset_index(drop=True) for name, column in one.kept.items()},
        row_numbers=one.numbers_of(np.flatnonzero(used)),
        left_out=(*one.left_out, LeftOut(reason, gone)),
        notes=(*one.notes, f"Left out {counted(len(gone), 'row', 'rows')} where {reason}."),
    )
