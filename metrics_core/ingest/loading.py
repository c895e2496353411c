"""From a table to Predictions: `guess` makes every choice, and `apply` makes none."""

import inspect
from collections.abc import Callable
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
from metrics_core.ingest.guessing.whole import reading_of
from metrics_core.ingest.reading import Reading
from metrics_core.ingest.table import Source, Table, find_column, open_table
from metrics_core.notes import Note, Remedy
from metrics_core.options import COLUMN, OPTIONS, SECOND_FILES, THIS_FILE, Options
from metrics_core.predictions import Origin, Predictions

_TRIED = 40  # answers to a question about columns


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
    return load_or_ask(source, options, progress)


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
def load_or_ask(
    source: Source,
    options: dict[str, Any],
    progress: Progress | None = None,
    *,
    origin: Origin | None = None,
) -> Predictions:
    """`load`. Given an `origin`, the score is taken that way."""
    columns, reading = _guessed(source, Options.of(options), progress, origin)
    return predictions_of(columns, reading)


@bounds.within_memory()
def guess(source: Source, **options: Any) -> Reading:
    """Settle whatever the keywords of `load` leave open.

    >>> reading = guess(b"churned,score\\n1,0.9\\n0,0.2\\n")
    >>> apply(reading, b"churned,score\\n0,0.4\\n1,0.7\\n1,0.3\\n").positives
    2
    """
    return _guessed(source, Options.of(options), None, None)[1]


@bounds.within_memory()
def apply(
    reading: Reading,
    source: Source,
    *,
    labels: "Source | None" = None,
    rival: "Source | None" = None,
    outcomes: bool = True,
) -> Predictions:
    """Read a table just as `reading` says, or refuse. Without `outcomes` it need have none."""
    options = replace(reading.options, labels=labels, rival=rival)
    if not outcomes:
        options = replace(options, actual=None, unlisted=None)
    columns, matches, options = _opened(source, options, None)
    options = _with_real_names(options, columns, matches)
    for match in matches.values():
        matching.complete(match, options)
    for output in (output for output in reading.outputs if output.kind == "score"):
        check_same(Frame(columns, options), output.origin or Origin(output.name))
    found = predictions_of(columns, replace(reading, options=options))
    for output, model in zip(reading.outputs, found.models, strict=True):
        if output.is_share and not model.is_probability:
            raise other_scale(output.name)
    return found


def _opened(
    source: Source, o: Options, progress: Progress | None
) -> tuple[Columns, dict[str, matching.Match], Options]:
    table = open_table(source, sheet=o.sheet, encoding=o.encoding, progress=progress)
    if len(table.columns) == 1 and o.labels is None and not (o.score or o.predicted):
        raise not_a_table(table.name)
    if not len(table.profile(table.columns[0]).cells):
        raise no_rows(table)
    if o.all_rows_of == THIS_FILE:
        o = replace(o, all_rows_of=table.sha256)
    columns, matches = Columns(table, o.decimal, progress or no_progress), {}
    for role in SECOND_FILES:
        if (second := getattr(o, role)) is not None:
            other = open_table(second, encoding=o.encoding)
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


def _with_real_names(o: Options, columns: Columns, matches: dict[str, matching.Match]) -> Options:
    outcomes = matches.get("labels")
    real = partial(find_column, columns=(*columns.places, *[matching.LISTED] * bool(outcomes)))
    names: dict[str, Any] = {
        role: tuple(dict.fromkeys(map(real, given))) if option.several else real(given)
        for role, option in OPTIONS.items()
        if option.takes == COLUMN and (given := getattr(o, role))
    }
    for name in outcomes.names if outcomes else ():  # where both files have it, this one is meant
        if columns.places[name].name == names.get("actual"):
            names["actual"] = name
    outputs = (*names.get("score", ()), *names.get("predicted", ()))
    if (actual := names.get("actual")) and actual in (*outputs, names.get("today_column")):
        raise InputError(
            f"{quoted(actual)} cannot be both what happened and the prediction. Choose another "
            "column for one of them."
        )
    return replace(o, **names)


def _guessed(
    source: Source, given: Options, progress: Progress | None, origin: Origin | None
) -> tuple[Columns, Reading]:
    # A stream can be read only once, and the guess starts again if it chooses the test rows.
    opening = partial(open_table, encoding=given.encoding, progress=progress)
    labels, rival = (None if one is None else opening(one) for one in (given.labels, given.rival))
    given = replace(given, labels=labels, rival=rival)
    columns, matches, options = _opened(source, given, progress)
    options = _with_real_names(options, columns, matches)
    try:
        return columns, reading_of(columns, matches, options, origin)
    except Marked as marked:
        chosen = replace(given, where=(*(given.where or ()), marked.choices[0]))
        columns, reading = _guessed(columns.table, chosen, progress, origin)
        columns.notes.append(Note(marked.finding, Remedy("Choose other rows, or all", "where")))
        return columns, reading
    except Question as question:
        if question.option not in ("actual", "score", "predicted") or columns.joined:
            raise
        names = columns.table.columns[:500]
        sample = Table(Held({n: columns.profile(n).cells for n in names}), columns.table.name, "")

        option = question.option

        def attempt(choice: str) -> None:
            answer = Options.of({**options.to_dict(), option: choice})
            trial = Columns(sample, options.decimal)
            predictions_of(trial, reading_of(trial, {}, answer, None))

        small = len(names) == len(columns.table.columns) and len(question.choices) <= _TRIED
        raise (_with_answers_that_work(question, attempt) if small else question) from None


def _with_answers_that_work(question: Question, attempt: Callable[[str], None]) -> InputError:
    """Each is tried on the sample. One that leads to another question is still a way on."""

    def works(choice: str) -> bool:
        try:
            attempt(choice)
        except InputError as error:
            return isinstance(error, Question)
        return True

    if choices := list(filter(works, question.choices)):
        return Question(question.note, question.option, choices)
    what = "what really happened" if question.option == "actual" else "the model's prediction"
    return InputError(f"No column of the file can be {what}.", *question.note.remedies)
