"""Which column says what really happened."""

from collections.abc import Sequence

from metrics_core.errors import InputError, Question
from metrics_core.ingest import contest, conventions, forecasts, roles
from metrics_core.ingest.cells.labels import by_meaning, truth
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.class_columns import class_in_name
from metrics_core.ingest.conventions import rank, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.profile import Profile


def find_actual(frame: Frame, outcomes: Sequence[str], rivals: Sequence[str]) -> str:
    """`outcomes` and `rivals` are the columns that came from second files."""
    o = frame.options
    predictions = [*(o.predicted or ()), *roles.named_predictions(frame, frame.table.columns)]
    scores = [*(o.score or ()), *conventions.ranked(frame.table.columns, "score")]
    said = next((p for p in map(frame.profile, predictions[:20]) if p.is_classes), None)
    main = next((p for p in map(frame.profile, (scores + predictions)[:20]) if p.is_numeric), None)
    free = [name for name in roles.free_columns(frame, *rivals) if not outcomes or name in outcomes]
    names = [name for name in free if name not in predictions]

    found = _by_name(frame, names, said, main)
    named = bool(found)
    if not any(frame.profile(name).is_two_way for name in found):
        _refuse_bands(frame, names, bool(main and main.name in predictions and not main.is_share))
    if not (named or outcomes or o.score or o.predicted):
        forecasts.refuse_if_missing(frame, names)
    if not named:
        plain = [name for name in roles.unnamed(names) if not conventions.is_output(name)]
        found = _by_value(frame, plain, said, main, bool(main and main.name in predictions))
    if said and len(found) > 1:
        found = [n for n in found if frame.profile(n).labels.keys == said.labels.keys] or found
    if named and all(roles.one_to_one(frame, found[0], name) for name in found[1:]):
        own = frame.places[found[0]].name
        if (rank(own, "actual") or 0) < 2 or words(own) in conventions.targets_named(frame.columns):
            return found[0]
        return contest.confirm(
            frame, found[0], names, main or (said if said and said.is_two_way else None)
        )
    if len(found) == 1:
        yes_or_no = all(truth(key) is not None for key in frame.profile(found[0]).labels.keys)
        frame.note(
            f"Took {quoted(found[0])} to be what really happened. Change it with --actual.",
            warn=len(names) > 4 and yes_or_no,  # it may be just another feature
        )
        return found[0]
    if not names:
        raise InputError(
            f"No column of {quoted(frame.table.name)} says what really happened; it has "
            f"{some(frame.columns)}. Name one with --actual, or bring the outcomes from a second "
            "file with --labels."
        )
    second = " If none does, bring the outcomes from a second file with --labels."
    where = "" if named or outcomes else second
    raise Question(f"Which column says what really happened?{where}", "actual", found or free)


def _refuse_bands(frame: Frame, names: list[str], predicts_number: bool) -> None:
    """A gains table has a row for each band of scores, and its outcomes as tallies."""
    if predicts_number or frame.options.task == "regression":
        return
    profiles = [frame.profile(name) for name in names if conventions.says_tally(name)]
    tallies = [p.name for p in profiles if p.is_numeric and p.distinct > 2 and not p.is_fractional]
    totals = [n for n in frame.columns if words(n) == "total" or rank(n, "count") is not None]
    if tallies and len(tallies) + len(totals) > 1:
        raise InputError(
            f"{quoted(frame.table.name)} looks like a summary, with the cases of each band counted "
            f"in {some([*tallies, *totals])}. Give a row for each case, with its outcome and "
            "score. Or give each band two rows, one for each outcome, under the headings "
            "score, actual and n, and name n with --count."
        )


def _by_name(
    frame: Frame, names: list[str], said: Profile | None, main: Profile | None
) -> list[str]:
    claimed = conventions.targets_named(frame.columns)

    def merit(name: str) -> int | None:
        own = frame.places[name].name
        if words(own) in claimed and not conventions.is_output(own):
            return -2
        if words(own).startswith("f ") and words(own)[2:] in claimed:  # SAS
            return -1
        place = rank(own, "actual")
        if place is None or (words(own) == "obs" and frame.profile(name).is_row_counter):
            return None
        return place if place <= 2 or frame.profile(name).is_classes else None

    def best(among: list[str]) -> list[str]:
        top = min(merits[name] for name in among)
        found = [name for name in among if merits[name] == top]
        return [name for name in found if frame.profile(name).is_two_way] or found

    def fits(name: str) -> bool:
        if said:
            return roles.comparable(frame, name, said.name)
        return bool(main and main.is_share and frame.profile(name).is_two_way)

    merits = {name: place for name in names if (place := merit(name)) is not None}
    if not merits:
        return []
    found, fitting = best(list(merits)), [name for name in merits if fits(name)]
    if merits[found[0]] <= 0 or not fitting or set(found) & set(fitting):
        return found
    # The best name has the wrong kind of values for the prediction: `actual_loss` beside `is_bad`.
    return best(fitting) + [name for name in found if not said and frame.profile(name).is_classes]


def _by_value(
    frame: Frame, names: list[str], said: Profile | None, main: Profile | None, may_be_number: bool
) -> list[str]:
    if said and (alike := [name for name in names if roles.comparable(frame, name, said.name)]):
        return alike
    if named := [name for name in names[:50] if has_class_columns(frame, name)]:
        return named
    two_way = [name for name in names if frame.profile(name).is_two_way]
    if frame.options.task == "regression" or (main and may_be_number and not main.is_share):
        numeric = [name for name in names if frame.profile(name).is_numeric]
        near = [name for name in numeric if main and roles.is_near(frame, main.name, name)]
        return near or numeric or two_way
    two_way = [name for name in two_way if frame.profile(name).distinct > 1] or two_way
    if len(two_way) == 1 and len(names) > 3:
        # Among many features, a lone two-way column may be one of them.
        labels = frame.profile(two_way[0]).labels.names
        return two_way * (len(labels) == 2 and by_meaning(*labels) is not None)
    if two_way or said or (main and len(names) > 3):
        return two_way
    return [name for name in names if frame.profile(name).is_classes]


def has_class_columns(frame: Frame, name: str) -> bool:
    """Whether other columns are named for each of this one's labels, as `prob_billing` is."""
    profile = frame.profile(name)
    if not profile.is_classes or profile.is_numeric or profile.distinct < 3:
        return False
    labels = profile.labels.names
    others = (other for other in frame.columns[:200] if other != name)
    mentioned = {found[0] for other in others if (found := class_in_name(other, labels, name))}
    return mentioned == set(labels)
