"""Columns that were picked after a project was saved: segments, a date, an id, rival models."""

from dataclasses import replace
from typing import Any

from metrics_core.predictions import Predictions
from metrics_core.scenario.costs import CLASS_COST

_SEVERAL = ("score", "predicted", "segment")
_ONE = ("date", "group", "id")
_TODAY = ("today_column", "today_flagged", "today_means")


def unsaved(about: dict[str, Any], predictions: Predictions) -> list[str]:
    """The columns that a saved project lacks, or holds without the role that they now have."""
    saved, now = about["reading"]["options"] if about["reading"] else {}, predictions.options
    models = [model["name"] for model in about["models"]]
    names = [name for name in predictions.kept if name not in (*about["kept"], *models, CLASS_COST)]
    names += [name for name in now.get("segment", ()) if name not in saved.get("segment", ())]
    names += [now[role] for role in _ONE if now.get(role) not in (None, "", saved.get(role))]
    names += [saved[role] for role in _ONE if now.get(role) == "" and saved.get(role)]
    if now.get("date") and now.get("date_order") != saved.get("date_order"):
        names.append(now["date"])
    if now.get("today_column") and any(now.get(key) != saved.get(key) for key in _TODAY):
        names.append(now["today_column"])
    for name in (model.name for model in predictions.models):
        turned = (name in predictions.reversed) != (name in saved.get("reverse", ()))
        if turned or name not in models:
            names.append(name)
    return list(dict.fromkeys(names))


def merged(saved: Predictions, picked: Predictions) -> Predictions:
    """Two readings of the same rows. No column is taken away: another tab may have added it."""
    models = {model.name: model for model in (*saved.models, *picked.models)}
    roles: dict[str, Any] = {
        role: list(dict.fromkeys([*saved.columns.get(role, ()), *picked.columns.get(role, ())]))
        for role in _SEVERAL
    }
    roles |= {role: picked.columns.get(role) or saved.columns.get(role) for role in _ONE}
    roles = {role: names for role, names in roles.items() if names}
    roles |= {role: "" for role in _ONE if picked.options.get(role) == ""}  # said to be none
    own = {model.name for model in picked.models}
    reverse = [*(name for name in saved.reversed if name not in own), *picked.reversed]
    dated = picked if picked.columns.get("date") else saved
    kept = {**saved.kept, **picked.kept}
    if date := roles.get("date"):
        kept[date] = dated.kept[date]  # the other may hold it as text
    choices = {"reverse": reverse, "date_order": dated.options.get("date_order")}
    decided = picked if "today" in picked.columns else saved
    choices |= {key: decided.options.get(key) for key in _TODAY}
    reading = replace(
        saved.settled_reading().with_options(**roles, **{n: v or None for n, v in choices.items()}),
        outputs=tuple(model.output for model in models.values()),
    )
    return replace(
        saved,
        models=tuple(models.values()),
        kept=kept,
        columns=reading.roles,
        reading=reading,
        today_without_outcome=decided.today_without_outcome,
        today_spellings=decided.today_spellings,
        notes=picked.notes,
        warnings=picked.warnings,
    )
