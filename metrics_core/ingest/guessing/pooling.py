"""Whether each row is a separate, held-out case of one model and one outcome."""

from functools import partial

from metrics_core.ingest.cells.labels import truth
from metrics_core.ingest.cells.text import as_text, quoted, some
from metrics_core.ingest.conventions import says, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing.candidates import LOOKED_AT
from metrics_core.ingest.guessing.evidence import fit_differs
from metrics_core.ingest.guessing.repeats import Cases, is_time, time_columns
from metrics_core.ingest.reading import Pooled
from metrics_core.ingest.selecting import conditions, values_of
from metrics_core.notes import Note, Remedy

_MOST_GROUPS = 200


def check_rows(frame: Frame) -> Pooled | None:
    """Warns, unless an empty `where` says that all the rows are meant."""
    o, places = frame.options, frame.columns.places
    taken = {o.actual, o.amount, o.count, o.weight, o.today_column, *(o.score or ())}
    taken |= {*(o.predicted or ()), *conditions(o.where or (), frame.names), o.models_in}
    parts = (frame.columns.main, frame.columns.joined.get("labels"))
    names = [n for n in frame.names if n not in taken and places[n].part in parts][:LOOKED_AT]
    groups = [name for name in names if 2 <= frame.profile(name).variety <= _MOST_GROUPS]
    for name in (name for name in groups if _is_split(frame, name)):
        held_out = sorted(values_of(frame.columns, name), key=partial(_use_of, name))
        cause = "marks training rows beside held-out ones, and training rows flatter a model"
        return _pooled(frame, name, cause, False, held_out)
    ordinary = [name for name in groups if says(name, "fold") or is_time(frame, name)]
    groups = [name for name in groups if name not in (*ordinary, o.id, o.group)]
    times = time_columns(frame, names)
    cases = Cases(frame, names, groups, times, ordinary[:3])
    if found := cases.stacked():
        return _pooled(frame, *found)
    for name in groups:
        a_product = words(name) == "model" and (
            len(names) > 8 or any(says(n, "maker") for n in names)
        )
        by_name = says(name, "model") and not a_product and not frame.profile(name).is_fractional
        known = [says(value, "algorithm") for value in _few_values(frame, name)]
        if by_name or sum(known) >= max(2, 0.75 * len(known)):
            return _pooled(frame, name, "names several models, which are scored as one", True)
    return None


def _pooled(
    frame: Frame, name: str, cause: str, of_models: bool, values: list[str] | None = None
) -> Pooled | None:
    values = values or values_of(frame.columns, name)
    remedies = [Remedy("Choose the rows", "where", f"{name}={values[0][:60]}")]
    remedies += [Remedy("Or compare them", "models_in", name)] * of_models
    warning = Note(f"{quoted(name)} ({some(values, 4)}) {cause}.", *remedies, code="pooled")
    frame.note(warning, warn=frame.options.where != ())
    return None if frame.options.where == () else Pooled(warning, name, values, of_models)


def _use_of(name: str, value: str) -> int:
    """Test rows first and training rows last."""
    if value.lower() in ("1", "true", "yes", "1.0"):
        value = name
    if says(value, "fitted on") or words(value) == "dev":
        return 4 - (words(value) == "dev")
    return 0 if "test" in value.lower() else 2 - says(value, "held out")


def _few_values(frame: Frame, name: str) -> list[str]:
    seen = frame.profile(name)
    return as_text(seen.cells).unique().to_pylist() if seen.variety <= 30 else []


def _is_split(frame: Frame, name: str) -> bool:
    seen, o = frame.profile(name), frame.options
    sure, hinted = says(name, "split flag"), says(name, "fitted on") or says(name, "held out")
    if (sure or hinted) and seen.is_two_way and None not in map(truth, seen.labels.keys):
        # `test` and `completed_training` may be features, so the model's fit is heard.
        model = (o.score or o.predicted or [name])[0]
        return sure or fit_differs(frame, model, o.actual or "", name)
    values = _few_values(frame, name)
    if {"dev", "oot"} <= set(map(words, values)):  # a scorecard is built on its `dev` sample
        return True
    trained = sum(says(value, "training") for value in values)
    if 0 < trained < len(values) and (says(name, "split") or says(name, "fold")):
        return True
    uses = [(says(value, "fitted on"), says(value, "held out")) for value in values]
    plain = trained > 0 or all(map(any, uses))
    return plain and {(True, False), (False, True)} <= set(uses)
