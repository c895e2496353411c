"""The guess from start to end: the outcome, the task, the models, and whether the rows belong."""

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.errors import InputError
from metrics_core.ingest import matching
from metrics_core.ingest.applying import kept, outcomes, sizes
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.columns import Columns
from metrics_core.ingest.conventions import says
from metrics_core.ingest.files.reader import Use
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import (
    automation,
    candidates,
    clusters,
    hints,
    pooling,
    second_file,
    several,
    task,
)
from metrics_core.ingest.guessing.audit import audit
from metrics_core.ingest.guessing.binary import read_binary
from metrics_core.ingest.guessing.outcome import find_actual
from metrics_core.notes import Remedy
from metrics_core.options import Options
from metrics_core.reading import Output, Reading


def reading_of(columns: Columns, matches: dict[str, matching.Match], given: Options) -> Reading:
    frame, listing = Frame(columns, given), matches.get("labels")
    named = second_file.outcome_of(frame, listing) if listing else given.actual
    if not listing and automation.is_evaluation(frame):
        frame.settle(task="automate")
        as_two = Remedy("To predict that column instead, say so", "task", "binary")
        frame.note("The file was read to choose which answers to automate.", as_two)
    automates = frame.options.task == "automate"
    if automates and not (named or given.predicted):
        named = automation.grade_column(frame)
    actual = named or find_actual(frame, listing.names if listing else ())
    frame.settle(actual=actual)
    if automates:
        automation.refuse_numbers(frame, actual)
    for match in matches.values():
        matching.complete(match, frame.options)
    if given.any_event is None and task.counts_events(frame, actual):
        frame.settle(any_event=True)
    regression = task.is_regression(frame, actual)
    _read_ahead(frame, actual, regression)
    outcomes.drop_unmatched(frame)
    sizes.read_multipliers(frame)
    if regression:
        reading = several.read_regression(frame, actual)
    elif automates:
        reading = automation.read_automation(frame, actual, outcomes.read_classes(frame, actual))
    elif task.is_multiclass(frame, actual, classes := outcomes.read_classes(frame, actual)):
        reading = several.read_multiclass(frame, actual, classes)
    else:
        reading = read_binary(frame, actual, classes)
    if frame.options.task in ("binary", "automate") and given.amount is None:
        frame.settle(amount=hints.amount(frame))
    _check_reversed(given.reverse or (), reading.outputs)
    second_file.doubt_rival(frame, actual)
    hints.note_unused(frame, given.score is not None, reading)
    clusters.settle_date(frame)
    pooling.check_rows(frame)
    hints.ask_about_sizes(frame)
    if not automates:
        audit(frame, replace(reading, options=frame.options), given)
    clusters.settle_group(frame, reading.outputs[0])
    frame.publish_notes()
    return replace(reading, options=frame.options)


def examined(columns: Columns, reading: Reading) -> Reading:
    """An earlier file's reading, with what only this file's rows can show."""
    frame = Frame(columns, reading.options)
    outcomes.drop_unmatched(frame)
    outcomes.read_outcomes(frame, reading)
    clusters.settle_date(frame)
    pooling.check_rows(frame)
    if reading.options.actual:
        clusters.settle_group(frame, reading.outputs[0])
    frame.publish_notes()
    return replace(reading, options=frame.options)


def _read_ahead(frame: Frame, actual: str, regression: bool) -> None:
    """Fetch the columns that will probably be used, so that the file is parsed only once."""
    o = frame.options
    uses: dict[str, Use] = {n: kept.use_for(frame, n, kind) for n, kind in kept.kinds_of(o).items()}
    if o.date is None and (date := clusters.likely_date(frame)):
        uses[date] = "date"
    if o.group is None:
        for name in (name for name in frame.names[:20] if says(name, "member")):
            uses.setdefault(name, "key")
    numbers = [o.amount, o.count, o.weight]
    if regression:
        numbers += [
            actual,
            *(o.predicted or o.score or candidates.predicted_numbers(frame, actual)[:1]),
        ]
    else:
        scores = candidates.scores(frame, actual)[:1] if o.score is None else o.score
        numbers += [name for name in scores if not frame.profile(name).vector]
        if o.amount is None:
            numbers.append(hints.likely_amount(frame))
        said = (
            candidates.predicted_classes(frame, actual)[:1] if o.predicted is None else o.predicted
        )
        uses |= dict.fromkeys(filter(None, [actual, *said, o.today_column]), "label")
    frame.columns.fetch(uses | dict.fromkeys(filter(None, numbers), "number"))


def _check_reversed(names: Sequence[str], outputs: Sequence[Output]) -> None:
    """Only a rival's score can be turned round on its own."""
    rivals = [output.name for output in outputs[1:] if output.kind == "score"]
    for name in names:
        if name == outputs[0].name and outputs[0].kind == "score":
            raise InputError(
                f"{quoted(name)} is the main model, and only a rival can be reversed.",
                Remedy("If its low scores mean positive, say so", "lower_is_positive"),
            )
        if name not in rivals:
            raise InputError(
                f"{quoted(name)} is not a rival model's score, so it cannot be reversed.",
                Remedy(f"Choose {some(rivals)}", "reverse")
                if rivals
                else Remedy("Name both models", "score"),
            )
