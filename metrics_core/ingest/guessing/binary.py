"""Two classes, or one against the rest: which columns are the models."""

from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError
from metrics_core.ingest.applying.models import flags_of, read_score
from metrics_core.ingest.applying.outcomes import read_classes
from metrics_core.ingest.cells.labels import Labels
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.conventions import rank, says, stem, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates, cuts, evidence
from metrics_core.ingest.guessing.positive import as_classes
from metrics_core.ingest.guessing.scores import Scores
from metrics_core.notes import Remedy
from metrics_core.reading import Origin, Output, Reading


def read_binary(frame: Frame, actual: str, labels: Labels) -> Reading:
    if frame.options.predicted and not frame.options.score:
        seen = frame.profile(frame.options.predicted[0])
        many = seen.is_numeric and seen.distinct > max(3, len(labels.names))
        if seen.is_fractional or seen.vector or (many and not seen.is_two_way):
            frame.note(f"{quoted(seen.name)} does not hold classes, so it was read as a score.")
            frame.settle(score=frame.options.predicted, predicted=())
    found, o = Scores(frame, actual, labels), frame.options
    scores, classes = _choose(found)
    partner = found.partner(scores[0], classes) if scores else None
    if partner and not o.score and not _explains(found, scores[0], partner):
        cause = f"Did not use {quoted(scores[0])}, as it does not explain {quoted(partner)}."
        frame.note(cause, Remedy("If it is the model's score, name it", "score"))
        scores = []
    if not scores:
        own = [name for name in classes if name not in candidates.of_rival(frame)]
        if not o.predicted:
            candidates.note_rivals(frame, actual, own, "predicted")
        classes = candidates.with_rivals(frame, o.predicted or own[:1], found.classes)
        outputs = [Output(name, "class", found.class_origin(name)) for name in classes]
        frame.settle(predicted=tuple(classes))
        return _reading(frame, outputs, found.labels.names, None, found.label)
    scores = candidates.with_rivals(frame, scores, found.one_for_each(found.likely))
    frame.columns.fetch({n: "text" if frame.profile(n).vector else "number" for n in scores})
    outputs = [found.read(scores[0], classes, main=True)]
    outputs += [found.read(name, classes, main=False) for name in scores[1:]]
    _note_rivals(found, outputs[0])
    rest = (o.predicted or ())[len(scores) :]
    outputs += [Output(name, "class", found.class_origin(name)) for name in rest]
    frame.settle(predicted=(*filter(None, [partner]), *rest) or o.predicted)
    said = found.class_origin(partner) if partner else None
    return _reading(frame, outputs, found.labels.names, said, found.label)


def _choose(found: Scores) -> tuple[list[str], list[str]]:
    frame, o, actual = found.frame, found.given, found.actual
    rivals = candidates.of_rival(frame)
    if o.score:
        return found.one_for_each(list(o.score)), found.classes
    named = [name for name in found.one_for_each(found.likely) if name not in rivals]
    if len(found.labels.names) > 2:
        own = [n for n in named if found.class_of.get(n) == found.label or frame.profile(n).vector]
        named = own or ([] if found.classes else named)
    if o.score is not None or len(o.predicted or ()) > 1:
        named = []
    elif o.predicted:
        named.sort(key=lambda name: stem(name) != stem(found.classes[0]))
    elif not named and found.classes and len(found.labels.names) == 2:
        named = _behind(found, found.classes[0])
    if named or any(name not in rivals for name in found.classes):
        return named[:1], found.classes
    numbers = [] if o.score is not None else candidates.unnamed_scores(frame, actual)
    numbers = [name for name in numbers if name not in rivals]
    classes = [] if o.predicted is not None else candidates.unnamed_classes(frame, actual)
    shares = [name for name in numbers if frame.profile(name).is_share]
    if len(likely := shares or numbers + classes) != 1:
        raise candidates.ask_for_prediction(frame, actual, shares + classes + numbers, binary=True)
    option, what = ("predicted", "predicted class") if likely == classes else ("score", "score")
    # Among features, the one that looks like a prediction may be just another.
    weak = evidence.strength(frame, likely[0], actual) < evidence.BEYOND_CHANCE
    if weak and len(numbers + classes) > 1:
        raise candidates.ask_for_prediction(frame, actual, shares + classes + numbers, binary=True)
    frame.note(f"Took {quoted(likely[0])} to be the {what}.", Remedy("Change it", option))
    return ([], classes) if likely == classes else (likely, [])


def _behind(found: Scores, said: str) -> list[str]:
    """A column from 0 to 1 that the predicted class is a cut of is its score, by any name."""
    frame = found.frame

    def in_sample(name: str) -> bool:
        scores, classes = evidence.paired(frame, name, said)
        flags = classes.astype(np.int32)
        if len(flags) < 30 or min(flags.sum(), (1 - flags).sum()) < 5:
            return False
        return cuts.nearly(min(cuts.closest(way * scores, flags)[1] for way in (1, -1)), flags)

    def exactly(name: str) -> list[bool]:
        """Rising, which is likelier to be this class's score, and falling."""
        values = frame.columns.numbers(name).values
        known = np.isfinite(values)
        values, flags = values[known], found.flags(said)[known]
        return [cuts.separates(way * values, flags) for way in (1, -1)]

    ways = {n: exactly(n) for n in candidates.unnamed_shares(frame, found.actual) if in_sample(n)}
    if not ways:
        return []
    exact = any(ways[name := max(ways, key=ways.__getitem__)])
    cut = "a cut" if exact else "nearly a cut"  # as it may be of a strong feature
    taken = f"Took {quoted(name)} to be the score, as {quoted(said)} is {cut} of it."
    frame.note(taken, Remedy("Change it", "score"), warn=not exact)
    return [name]


def _explains(found: Scores, score: str, said: str) -> bool:
    """Whether a detected score goes with the predicted class. `credit_score` may not."""
    seen = found.frame.profile(score)
    telling = score in found.class_of or (rank(score, "score") or 0) <= 3 or seen.is_share
    if seen.vector or score in found.set_of or (telling and not found.given.predicted):
        return True
    values = found.frame.columns.numbers(score).values
    values, flags = values[np.isfinite(values)], found.flags(said)[np.isfinite(values)]
    if len(found.labels.names) > 2 or not len(values):
        return bool(len(values))
    readings = [values, -values]
    if seen.is_share:  # it may be the confidence in the predicted class
        readings.append(np.where(flags == 1, values, 1 - values))
    return any(cuts.separates(reading, flags) for reading in readings)


def _note_rivals(found: Scores, main: Output) -> None:
    frame, group = found.frame, found.set_of.get(main.name)
    taken = (main.name, *(group.columns if group else ()), *candidates.of_rival(frame))
    others = [
        name
        for name in ([] if found.given.score else found.one_for_each(found.likely))
        if name not in taken
        and frame.profile(name).is_share == frame.profile(main.name).is_share
        and not (says(name, "logit") or words(name).startswith("em "))  # the same model's, in SAS
        and not (group and frame.profile(name).finite.min(initial=1) >= 0.5)  # and its confidence
    ]
    candidates.note_rivals(frame, found.actual, [main.name, *others], "score")


def _reading(
    frame: Frame, outputs: list[Output], classes: tuple[str, ...], said: Origin | None, label: str
) -> Reading:
    """`said` is the main score's own predicted class, which may show today's threshold."""
    cut, main = None, outputs[0]
    if said and main.origin and main.kind == "score":
        values = frame.in_use(read_score(frame, main.origin, classes))
        flags = frame.in_use(flags_of(frame, said.column, said, classes))
        cut = cuts.settle_today(frame, main, values, said, flags, len(classes))
    if len(others := [name for name in classes if name != label]) > 1:
        frame.note(f"{quoted(label)} is set against all the other classes together.")
    scores = tuple(output.name for output in outputs if output.kind == "score")
    frame.settle(task="binary", positive=label, score=scores)
    labels = (others[0] if len(others) == 1 else f"not {label}", label)
    return Reading(frame.options, tuple(outputs), labels, classes, cut)


def rival(frame: Frame, labels: tuple[str, ...], name: str) -> Output:
    """A kept column as another model's score, read as it would be from the file."""
    options, actual = frame.options, frame.options.actual or ""
    frame.settle(score=(name,), predicted=(), positive=labels[1])
    output = Scores(frame, actual, read_classes(frame, actual)).read(name, [], main=False)
    frame.options = options
    return output


def one_of_several(frame: Frame, several: Reading) -> Reading:
    """A reading of several classes, turned to the positive one against the rest."""
    label, classes = frame.options.positive or "", read_classes(frame, frame.options.actual or "")
    said, scores = [], []
    for output in several.outputs:
        if (origin := output.class_origins[several.labels.index(label)]) is None:
            raise InputError(f"The model gives no probability for {quoted(label)}. Choose another.")
        if output.kind == "class":
            as_classes(frame, output.name, classes, classes.find(label) or 0)  # finds abstentions
            said.append(replace(output, origin=origin, class_origins=()))
        else:
            scores.append(Output(origin.column, "score", origin))
    outputs = [*scores, *said[len(scores) :]]  # a score stands in for its own predicted class
    return _reading(frame, outputs, classes.names, said[0].origin if said else None, label)
