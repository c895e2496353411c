"""What stays of a reading and a scenario when a choice changes, or the next file comes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from metrics_core.analysis.drift.tests import CHANCE
from metrics_core.formats import listed, percent
from metrics_core.ingest import Table, open_table, without_missing
from metrics_core.ingest.cells.labels import key
from metrics_core.ingest.table import find_column, has_column
from metrics_core.measures import cost_columns
from metrics_core.notes import Note
from metrics_core.options import COLUMN, OPTIONS, SECOND_FILES, Options
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario, Words
from metrics_core.scenario.costs import CLASS_COST

_SAMPLE = 20_000
_LARGEST_SHIFT = 0.1  # in the share of cases below any one score


def with_choice(options: Mapping[str, Any], option: str, value: Any) -> dict[str, Any]:
    """One choice changed, without those that were made for its old value. None is no choice."""
    kept = {name: given for name, given in options.items() if option not in OPTIONS[name].follows}
    if option == "sheet":
        kept = {name: given for name, given in kept.items() if name in SECOND_FILES}
    if option == "rival" and value is None:
        kept |= {"score": None, "predicted": None}
    if option == "score":
        kept |= _directions(kept, kept.get("score") or (), value or ())
    return {name: given for name, given in (kept | {option: value}).items() if given is not None}


def _directions(
    options: Mapping[str, Any], before: Sequence[str], scores: Sequence[str]
) -> dict[str, Any]:
    """Each score keeps its direction, whichever of them becomes the main one."""
    turned = set(options.get("reverse", ()))
    if not (scores and scores[0] in turned):
        return {"reverse": [name for name in scores[1:] if name in turned] or None}
    return {
        "lower_is_positive": not options.get("lower_is_positive"),
        "reverse": [name for name in scores[1:] if name in before and name not in turned] or None,
    }


def next_reading(
    before: Predictions, table: Table, given: Collection[str] = ()
) -> tuple[dict[str, Any], list[str]] | None:
    """For another period's export: the keywords of `load`, and a sentence for each one dropped.

    None if the table is not one: it lacks the outcome or the model, or holds others by their names.
    `given` are the options that the user chose. What was guessed about this one file is not kept.
    """
    own = ("class_order", "leave_out")
    options = {n: v for n, v in before.options.items() if n in given or (v and n not in own)}
    main = (options.get("score") or options.get("predicted") or [""])[0]
    actual = options.get("actual", "")
    if options.get("sheet") in table.sheets or (_is_in_doubt(table) and "encoding" in options):
        table = open_table(
            table,
            sheet=options.get("sheet") if table.sheets else None,
            encoding=options.get("encoding"),
        )
    if not has_column(main, table) or not ("labels" in given or has_column(actual, table)):
        return None
    if has_column(actual, table) and not _same_kind(before, table, actual):
        return None
    roles = [name for name, option in OPTIONS.items() if option.takes == COLUMN or name == "where"]
    if not has_column(actual, table):  # it is in the second file, which is still to come
        roles.remove("actual")
        options.pop("actual", None)
    left, missing = without_missing(Options.of(options), table, roles)
    left = replace(
        left,
        all_rows_of=None,
        sheet=left.sheet if left.sheet in table.sheets else None,
        encoding=left.encoding if _is_in_doubt(table) else None,
    )
    lacks = [
        f"“{OPTIONS[role].label}” was “{name}”, which this file lacks." for role, name in missing
    ]
    return left.to_dict(), lacks


def _same_kind(before: Predictions, table: Table, actual: str) -> bool:
    seen = table.profile(find_column(actual, table.columns))
    if before.automates:
        return seen.is_classes
    if not before.labels:
        return seen.is_numeric and not seen.is_two_way
    then, now = set(map(key, before.labels)), set(seen.labels.keys if seen.is_classes else ())
    if before.task == "multiclass":
        return 2 * len(then & now) > len(then | now) and not seen.is_two_way
    against_the_rest = before.labels[0] == f"not {before.positive}" and len(then & now) == 1
    return against_the_rest or (seen.is_two_way and (now <= then or then <= now))


def _is_in_doubt(table: Table) -> bool:
    """Whether its text is in some encoding other than UTF-8."""
    return any(Note(note).code == "encoding" for note in table.notes)


def carried_scenario(
    scenario: Scenario, before: Predictions, after: Predictions
) -> tuple[Scenario, list[str]]:
    """Drops the costs, the threshold or the prevalence if its task, score or class has changed."""
    if (before.task, before.automates) != (after.task, after.automates):
        blank = for_another_task(scenario, before, after.automates)
        return blank, [] if scenario == blank else [
            "The costs were for another kind of prediction."
        ]
    dropped = []
    other_class = before.task == "binary" and key(before.positive) != key(after.positive)
    if other_class and before.labels == after.labels[::-1]:
        old, usual = scenario.words, Words()  # each class keeps its own noun, if it was given one
        positive = "" if old.negative == usual.negative else old.negative
        negative = "" if old.positive == usual.positive else old.positive
        scenario = replace(scenario, words=replace(old, positive=positive, negative=negative))
    other_outcome = other_class or before.columns.get("actual") != after.columns.get("actual")
    if scenario.prevalence is not None and other_outcome:
        rate, outcome = percent(scenario.prevalence), before.columns.get("actual")
        dropped.append(f"The production rate of {rate} was for “{before.positive}” in “{outcome}”.")
        scenario = replace(scenario, prevalence=None)
    if scenario.threshold is not None and (other_class or _scale(before) != _scale(after)):
        dropped.append(f"Today's threshold was for “{before.model.name}” as it was read before.")
        scenario = replace(scenario, threshold=None)
    if scenario.threshold is not None and _have_moved(before, after):
        dropped.append(
            f"Today's threshold, since the scores in “{after.model.name}” have moved and may be a "
            "new model's. If it is the same model, give the threshold again."
        )
        scenario = replace(scenario, threshold=None)
    return scenario, dropped


def for_another_task(scenario: Scenario, before: Predictions, automates: bool) -> Scenario:
    """The user's own nouns stay, and class costs go on to price an automated answer."""
    if not (automates or before.automates):
        return Scenario(words=scenario.words)
    words = Words(case=scenario.words.case, unit=scenario.words.unit)
    return Scenario(words=words, class_costs=scenario.class_costs if automates else ())


def _have_moved(before: Predictions, after: Predictions) -> bool:
    """Whether the negatives' scores in two files differ by much, and by more than chance."""
    from scipy.stats import ks_2samp

    if before.sha256 == after.sha256 or after.model.kind != "score":
        return False
    samples = [rows.model.values[~rows.actual] for rows in (before, after)]
    if not all(map(len, samples)):
        return False
    test = ks_2samp(*(own[:: len(own) // _SAMPLE + 1] for own in samples), method="asymp")
    return bool(test.statistic > _LARGEST_SHIFT and test.pvalue < CHANCE)


def _scale(predictions: Predictions) -> tuple[object, ...]:
    """Percentages are read as shares, so they are on the same scale as shares."""
    model, origin = predictions.model, predictions.model.origin
    source = origin and (origin.complement, origin.predicted_column, origin.minus, origin.element)
    return model.name.casefold(), model.kind, model.is_probability, source


def priced_for(scenario: Scenario, predictions: Predictions) -> tuple[Scenario, list[str]]:
    """Without the parts of its costs that need a column which these predictions lack."""
    usable = set(cost_columns(predictions))
    if predictions.amount is not None:
        usable.add("")  # a line with no column is on the amount
    if predictions.automates and scenario.class_costs:
        usable.add(CLASS_COST)
    lost = [line for line in scenario.costs if line.per_amount and line.column not in usable]
    if not lost:
        return scenario, []
    costs = [replace(c, per_amount=0, column="") if c in lost else c for c in scenario.costs]
    names = listed([f"“{line.name or line.on}”" for line in lost])
    return replace(scenario, costs=costs), [f"The part of {names} that depends on an amount."]
