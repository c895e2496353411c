"""Predicted numbers."""

import numpy as np

from metrics_core.ingest import forecasts, roles, stand_ins
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.outcome import Outcome
from metrics_core.predictions import Floats, Model, Origin


def read_regression(frame: Frame, actual: str, rivals: list[str]) -> Outcome:
    o = frame.options
    names = list(dict.fromkeys([*(o.predicted or ()), *(o.score or ())]))
    likely = roles.predicted_numbers(frame, actual)
    if not names:
        own = [name for name in likely if name not in rivals]
        if not own:
            raise forecasts.missing(frame, actual)
        names = own[:1]
        roles.note_rivals(frame, names, own, "--predicted")
    names = roles.with_rival(frame, names, likely, rivals)
    frame.fetch(dict.fromkeys([actual, *names], "number"))
    if not o.task:
        frame.note(
            f"{quoted(actual)} was read as a quantity (regression). If its values are classes, "
            "say so with --task."
        )

    def column(name: str) -> Floats:
        values = frame.numbers(name).values
        frame.require(name, values)
        return values

    truth = column(actual)
    models = [Model(name, "number", column(name), origin=Origin(name)) for name in names]
    _skip_total(frame, [truth, models[0].values])
    for model in models:
        stand_ins.drop_no_score(frame, model.name, model.values)
        stand_ins.warn_of_codes(frame, model.name, model.values, any_value=False)
    return Outcome("regression", truth, models, choices={"predicted": tuple(names), "score": None})


def _skip_total(frame: Frame, columns: list[Floats]) -> None:
    """A last row that is the sum of the rest is a total, even with no word to say so."""
    if not frame.used[-1] or frame.used.sum() < 5:
        return
    with np.errstate(over="ignore", invalid="ignore"):
        sums = [values[:-1].sum(where=np.isfinite(values[:-1])) for values in columns]
        if all(sums) and np.allclose(sums, [values[-1] for values in columns], rtol=1e-4, atol=0):
            frame.skip_total()
