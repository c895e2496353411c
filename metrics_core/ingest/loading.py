"""From a table to Predictions: `guess` makes every choice, and `apply` makes none."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

from metrics_core.errors import InputError, Question
from metrics_core.ingest import bounds, matching, selecting
from metrics_core.ingest.applying.models import other_scale
from metrics_core.ingest.applying.predictions import predictions_of
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.columns import Columns, no_rows
from metrics_core.ingest.files.encoding import not_a_table
from metrics_core.ingest.files.reader import Held, Progress, no_progress
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import second_file
from metrics_core.ingest.guessing.candidates import likely_id
from metrics_core.ingest.guessing.pooling import Marked
from metrics_core.ingest.guessing.scale import check_same
from metrics_core.ingest.guessing.whole import examined, reading_of
from metrics_core.ingest.table import (
    SampledTable,
    Source,
    Table,
    find_column,
    has_column,
    open_table,
)
from metrics_core.options import OPTIONS, SECOND_FILES, THIS_FILE, Options
from metrics_core.predictions import Predictions
from metrics_core.reading import Origin, Reading

_TRIED = 40  # answers to a question about columns
Matches = dict[str, matching.Match]


@bounds.within_memory()
def load(source: Source, *, progress: Progress | None = None, **options: Any) -> Predictions:
    """Read predictions from a path, a file object, a DataFrame, an Arrow stream or an opened table.

    The keywords are the command line's flags; docs/input-files.md describes them. What is not
    named is detected, and "" says that there is no such column. A file with more than one sensible
    reading raises `Question`. `load(other, **predictions.options)` reads another file the same way.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"left": [1, 0, 1, 0], "risk": [0.9, 0.6, 0.4, 0.1]})
    >>> load(frame, actual="left", score="risk")
    <Predictions 'DataFrame': binary, 4 rows>
    """
    return _read(source, Options.of(options), _guessed, progress)


load.__signature__ = inspect.signature(load).replace(  # type: ignore[attr-defined]
    parameters=[
        inspect.signature(load).parameters["source"],
        *(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in (*OPTIONS, "progress")
        ),
    ]
)


@bounds.within_memory()
def guess(source: Source, **options: Any) -> Reading:
    """Settle whatever the keywords of `load` leave open.

    >>> reading = guess(b"churned,score\\n1,0.9\\n0,0.2\\n")
    >>> apply(reading, b"churned,score\\n0,0.4\\n1,0.7\\n1,0.3\\n").positives
    2
    """
    return _settled(source, Options.of(options), _guessed)[1]


@bounds.within_memory()
def apply(
    reading: Reading,
    source: Source,
    *,
    labels: "Source | None" = None,
    rival: "Source | None" = None,
    outcomes: bool = True,
    examine: bool = False,
) -> Predictions:
    """Read a table just as `reading` says, or refuse. Without `outcomes` it need have none.

    With `examine`, its rows are examined as `load` does it: for training rows, stacked models, and
    a date or a group where the reading names none.
    """
    options = replace(reading.options, labels=labels, rival=rival)
    if not outcomes:
        options = replace(options, actual=None, unlisted=None)

    def fitted(columns: Columns, matches: Matches, options: Options) -> Reading:
        answer = [reading.answer] if reading.answer and outcomes else []
        own = [name for output in (*reading.outputs, *answer) for name in output.columns]
        names = _real_names([*options.columns, *own], options, columns, matches)
        here = replace(reading, options=options).renamed(names)
        for match in matches.values():
            matching.complete(match, here.options)
        for output in (output for output in here.outputs if output.kind == "score"):
            origin = output.origin or Origin(output.name)
            if not origin.largest_of:  # one class's percentages may all be under 1
                check_same(Frame(columns, here.options), origin)
        return examined(columns, here) if examine else here

    found = _read(source, options, fitted, same_rows=True)
    for output, model in zip(reading.outputs, found.models, strict=True):
        if output.is_share and not model.is_probability:
            raise other_scale(model.name)
    return found


def without_missing(
    options: Options, table: Table, roles: Collection[str]
) -> tuple[Options, list[tuple[str, str]]]:
    """The options without the columns of these roles that the table lacks, and each of those."""

    def is_there(role: str, name: str) -> bool:
        if role == "where":
            return has_column(selecting.column_of(name, table.columns), table)
        stacked = options.models_in and has_column(name.rpartition(" (")[0], table)
        return bool(stacked) or has_column(name, table)

    chosen, missing = options.to_dict(), []
    for role in (role for role in roles if chosen.get(role)):
        names = chosen[role] if OPTIONS[role].several else [chosen[role]]
        left = [name for name in names if is_there(role, name)]
        missing += [(role, name) for name in names if name not in left]
        if not left:
            chosen = {
                n: v for n, v in chosen.items() if n != role and role not in OPTIONS[n].follows
            }
        elif OPTIONS[role].several:
            chosen[role] = left
    return Options.of(chosen), missing


def _read(
    source: Source,
    given: Options,
    settle: Callable[[Columns, Matches, Options], Reading],
    progress: Progress | None = None,
    same_rows: bool = False,
) -> Predictions:
    settled = partial(_settled, given=given, settle=settle, progress=progress)
    if isinstance(source, SampledTable):
        return source.predictions(given, settled, progress, same_rows)
    return predictions_of(*settled(source))


def _settled(
    source: Source,
    given: Options,
    settle: Callable[[Columns, Matches, Options], Reading],
    progress: Progress | None = None,
) -> tuple[Columns, Reading]:
    """Starts again with the test rows alone, if the file turns out to mark them."""
    opening = partial(open_table, encoding=given.encoding, progress=progress)
    table = opening(source, sheet=given.sheet)
    labels, rival = (None if one is None else opening(one) for one in (given.labels, given.rival))
    given = replace(given, labels=labels, rival=rival)
    if given.all_rows_of == THIS_FILE:
        given = replace(given, all_rows_of=table.sha256)
    given = without_missing(given, table, given.detected or ())[0] if given.detected else given
    columns, matches, options = _opened(table, given, progress)
    try:
        return columns, _with_detected(settle(columns, matches, options), given)
    except Marked as marked:
        chosen = replace(given, where=(*(given.where or ()), marked.choices[0]))
        columns, reading = _settled(table, chosen, settle, progress)
        columns.notes.insert(len(table.notes), marked.note_of_choice)
        return columns, _with_detected(reading, given)


def _with_detected(reading: Reading, given: Options) -> Reading:
    """So that `load(other, **predictions.options)` does not demand a column that nobody named."""
    options, before = reading.options, given.detected or ()
    roles = [role for role in ("date", "group", "where") if getattr(options, role)]
    detected = tuple(role for role in roles if role in before or not getattr(given, role))
    return replace(reading, options=replace(options, detected=detected or None))


def _opened(
    table: Table, o: Options, progress: Progress | None
) -> tuple[Columns, Matches, Options]:
    if len(table.columns) == 1 and o.labels is None and not (o.score or o.predicted):
        if table.separator:  # any text at all reads as a CSV of one column
            raise not_a_table(table.name)
        raise InputError(
            f"The table has only one column, {quoted(table.columns[0])}. It needs one for the "
            "outcome and one for the prediction."
        )
    if not len(table.profile(table.columns[0]).cells):
        raise no_rows(table)
    columns, matches = Columns(table, o.decimal, progress or no_progress), {}
    for role in SECOND_FILES:
        if (other := getattr(o, role)) is not None:
            own, theirs = second_file.id_columns(table, other, o, role)
            matches[role], o = matching.join(columns, role, other, own, theirs), replace(o, id=own)
    where = selecting.conditions(o.where or (), list(columns.places))
    stacked = o.models_in and find_column(o.models_in, table.columns)
    for name in (name for name in where if name != stacked):
        selecting.select(columns, name, where[name])
    if stacked:
        by = find_column(o.id, table.columns) if o.id else likely_id(table, besides=stacked)
        first = selecting.unstack(columns, stacked, where.get(stacked, ()), by)
        o = replace(o, where=(*(o.where or ()), *first))
    unlisted = o.unlisted if "labels" in matches else None
    return columns, matches, replace(o, labels=None, rival=None, unlisted=unlisted)


def _real_names(
    wanted: Collection[str], o: Options, columns: Columns, matches: Matches
) -> dict[str, str]:
    """The table's name for each column, however the user spelt it."""
    outcomes = matches.get("labels")
    known = (*columns.places, *([matching.LISTED] if outcomes else []))
    names = {name: find_column(name, known) for name in wanted}
    if not o.actual:
        return names
    for name in outcomes.names if outcomes else ():  # where both files have it, this one is meant
        if columns.places[name].name == names[o.actual]:
            names[o.actual] = name
    outputs = (*(o.score or ()), *(o.predicted or ()), o.today_column or "")
    if names[o.actual] in map(names.get, outputs):
        raise InputError(
            f"{quoted(names[o.actual])} cannot be both what happened and the prediction. Choose "
            "another column for one of them."
        )
    return names


def _guessed(columns: Columns, matches: Matches, given: Options) -> Reading:
    options = given.renamed(_real_names(given.columns, given, columns, matches))
    try:
        return reading_of(columns, matches, options)
    except Question as question:
        tried = question.option in ("actual", "score", "predicted") and not columns.joined
        if not tried or len(columns.table.columns) > 500 or len(question.choices) > _TRIED:
            raise
        raise _with_answers_that_work(question, columns, options) from None


def _with_answers_that_work(question: Question, columns: Columns, options: Options) -> InputError:
    """Keeps the choices that, tried on the sample, load or lead to another question."""
    cells = {name: columns.profile(name).cells for name in columns.table.columns}
    sample = Table(Held(cells), columns.table.name, "")

    def works(choice: str) -> bool:
        answer = Options.of({**options.to_dict(), question.option: choice})
        trial = Columns(sample, options.decimal)
        try:
            predictions_of(trial, reading_of(trial, {}, answer))
        except InputError as error:
            return isinstance(error, Question)
        return True

    if choices := list(filter(works, question.choices)):
        return Question(question.note, question.option, choices)
    what = "what really happened" if question.option == "actual" else "the model's prediction"
    return InputError(f"No column of the file can be {what}.", *question.note.remedies)
