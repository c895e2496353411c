"""For one class against another or the rest: which class each score is for, and how to read it."""

from dataclasses import replace

from metrics_core.errors import InputError, Question
from metrics_core.ingest.applying.models import Codes, flags_of, read_score
from metrics_core.ingest.cells.labels import Labels, with_other_class
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.conventions import stem, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates, cuts, scale
from metrics_core.ingest.guessing.class_columns import (
    ClassSet,
    class_sets,
    in_order,
    list_set,
    named_class,
    sums_to_one,
)
from metrics_core.ingest.guessing.evidence import SUSPECT, link
from metrics_core.ingest.guessing.positive import as_classes, choose_positive, spellings_of
from metrics_core.ingest.guessing.task import numbered_predictions
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats
from metrics_core.reading import Origin, Output


class Scores:
    """The columns that may be scores or predicted classes, and the positive class."""

    def __init__(self, frame: Frame, actual: str, labels: Labels) -> None:
        self.frame, self.actual, self.given = frame, actual, frame.options
        given, said = list(self.given.score or ()), self.given.predicted
        if said is None:
            found = candidates.predicted_classes(frame, actual)
            said = tuple(found or numbered_predictions(frame, actual, labels))
        if len(labels.names) == 1:
            also = list(frame.labels(said[0]).names) if said else []
            labels = with_other_class(labels, self.given.positive, also)
        self.classes, self.labels = list(said), labels

        names = [*given, *candidates.outputs_for(frame, actual)]
        sets = class_sets(frame, names, labels.names, actual)
        if not sets and len(given) == len(labels.names) > 2:
            sets = [ClassSet(labels.names, tuple(map(Origin, given)), named=False)]
        self.set_of = {name: group for group in sets for name in group.columns}
        # Naming every class's column, or none, means the model and not the column.
        self.whole = {
            n for g in sets if not given or set(g.columns) <= set(given) for n in g.columns
        }
        self.class_of = {n: g.labels[g.columns.index(n)] for n, g in self.set_of.items()}
        for name in (name for name in names[: candidates.LOOKED_AT] if name not in self.set_of):
            label = named_class(name, names, labels.names, actual)
            if label and (frame.profile(name).is_fractional or name in given):
                self.class_of[name] = label
        shares = [name for name in self.class_of if frame.profile(name).is_share]
        likely = dict.fromkeys([*self.set_of, *candidates.scores(frame, actual), *shares])
        self.likely = [name for name in likely if name not in said or name in self.set_of]

        main = (given or [n for n in self.likely if n not in candidates.of_rival(frame)])[:1]
        lone = [n for n in main if n not in self.whole and self.class_of.get(n) in labels.names]
        self.positive = choose_positive(frame, actual, labels, {self.class_of[n]: n for n in lone})
        self.label = labels.names[self.positive]

    def one_for_each(self, names: list[str]) -> list[str]:
        """Of a set of class columns, only the positive class's stands for its model."""
        return [
            name for name in names if name not in self.whole or self.class_of[name] == self.label
        ]

    def partner(self, score: str, classes: list[str]) -> str | None:
        """The predicted class that comes from the same model as a score."""
        places, scores, said = self.frame.columns.places, self.given.score, self.given.predicted
        if scores and said and score in scores[: len(said)]:
            return said[scores.index(score)]
        beside = [n for n in places if places[n].part is places[score].part and n != score]
        own = [name for name in classes if name in beside]
        own = own or [name for name in beside if places[name].name in classes]
        ignored = {*words(self.actual).split(), *words(self.label).split()}

        def model_of(name: str) -> set[str]:
            return set(stem(places[name].name).split()) - ignored

        same = [name for name in own if model_of(name) == model_of(score)]
        return next(iter(same or [n for n in own if len(own) == 1 or not model_of(n)]), None)

    def class_origin(self, name: str) -> Origin:
        said = as_classes(self.frame, name, self.labels, self.positive)
        return Origin(name, positive_spellings=spellings_of(said, self.label))

    def flags(self, name: str) -> Codes:
        return flags_of(self.frame, name, self.class_origin(name), self.labels.names)

    def _source(self, name: str, partner: str | None) -> tuple[Origin, str]:
        """Where the numbers are, and the class that they are known to be for."""
        frame, vector, reading = self.frame, self.frame.profile(name).vector, self.given.score_is
        if vector and list(vector) == [0]:
            return replace(frame.profile(name).origin, column=name, element=0), ""
        if not (group := list_set(frame, name, self.labels) if vector else self.set_of.get(name)):
            return Origin(name), self.class_of.get(name, "")
        said = as_classes(frame, partner, self.labels, self.positive) if partner else None
        group = in_order(frame, group, self.labels, said)
        if not (vector or name in self.whole or reading == "difference"):
            return Origin(name), group.labels[group.columns.index(name)]
        if (origin := group.origin(self.label)) is None:
            cause = f"{quoted(name)} has no entry for the class {quoted(self.label)}."
            raise InputError(cause, Remedy("Choose another column", "score"))
        if vector:
            entry = f"used its entry for {quoted(self.label)}"
            frame.note(f"Each cell of {quoted(name)} is a list; {entry}.")
        if len(group.origins) == 2 and reading != "as-written":
            first, second = group.origins
            origin = scale.less_other_logit(frame, origin, second if origin == first else first)
        return origin, self.label

    def read(self, name: str, classes: list[str], *, main: bool) -> Output:
        frame, partner, reading = self.frame, self.partner(name, classes), self.given.score_is
        reading = None if reading == "confidence" and not main else reading
        origin, own = self._source(name, partner)
        shares = False
        if not origin.minus:
            fellows = group.columns if (group := self.set_of.get(name)) else []
            large = any(frame.profile(fellow).finite.max() > 1.5 for fellow in fellows)
            origin = scale.with_divisor(
                frame, origin, reading, large and sums_to_one(frame, fellows)
            )
            values = frame.in_use(read_score(frame, origin))
            shares = bool(values.min() >= 0 and values.max() <= 1)
            if reading == "confidence" and not (partner and shares):
                raise scale.not_confidence(name)
            if shares and reading != "as-written" and len(self.labels.names) == 2:
                origin = self._for_positive(origin, own, partner, reading == "confidence")
            undirected = main and not shares and self.given.lower_is_positive is None
            if undirected and partner and self._flags_low(partner, values):
                frame.settle(lower_is_positive=True)
                frame.note(f"Low scores are flagged, as {quoted(partner)} shows.")
            if main and origin.predicted_column:
                frame.settle(score_is="confidence")
        return Output(origin.column, "score", origin, is_share=shares)

    def _flags_low(self, partner: str, values: Floats) -> bool:
        """Whether the predicted class is the positive one where the score is low."""
        frame, flags = self.frame, self.frame.in_use(self.flags(partner))
        if len(self.labels.names) > 2 or not cuts.falls_with(values, flags):
            return False
        outcomes = frame.in_use(self.labels.codes) == self.positive
        if self.given.predicted_positive is None and link(flags, outcomes) < -SUSPECT:
            raise Question(
                f"{quoted(partner)} contradicts both the score and the outcomes. Which of its "
                f"labels means {quoted(self.label)}?",
                "predicted_positive",
                frame.labels(partner).names,
            )
        return True

    def _for_positive(self, origin: Origin, own: str, partner: str | None, told: bool) -> Origin:
        """A probability may be the other class's, or that of whichever class was predicted."""
        frame, name, label = self.frame, quoted(origin.column), quoted(self.label)
        values = frame.in_use(read_score(frame, origin))
        if own not in ("", self.label):
            if self.given.lower_is_positive:
                return origin
            frame.note(
                f"{name} is the probability of {quoted(own)}, so 1 minus it was used for {label}."
            )
            return replace(origin, complement=True)
        if partner and origin.element is None:
            flags = frame.in_use(self.flags(partner))
            if told or (not own and scale.is_confidence(origin.column, values, flags)):
                frame.note(
                    f"{name} is the confidence in whichever class {quoted(partner)} gives, so it "
                    f"was converted to the probability of {label}.",
                    Remedy("Change that", "score_is"),
                )
                spellings = self.class_origin(partner).positive_spellings
                return replace(origin, predicted_column=partner, positive_spellings=spellings)
            if not (own or self.given.lower_is_positive) and self._flags_low(partner, values):
                frame.note(
                    f"{quoted(partner)} is {label} where {name} is low, so that is the other "
                    "class's probability, and 1 minus it was used.",
                    Remedy("Change that", "score_is", "as-written"),
                )
                return replace(origin, complement=True)
        return origin
