"""Two classes: the scores or predicted classes, and how each is to be read."""

import re
from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError
from metrics_core.ingest import conventions, cuts, roles, stand_ins
from metrics_core.ingest.cells.labels import Labels, key
from metrics_core.ingest.cells.numbers import complement, hundredth
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.cells.vectors import parse_vector
from metrics_core.ingest.class_columns import class_sets, named_class
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.multiclass import vector_sources
from metrics_core.ingest.outcome import Outcome
from metrics_core.ingest.positive import Flags, choose_positive, read_flags, with_other_class
from metrics_core.predictions import Floats, Model, Origin


class Binary:
    """Reads a file as one class against the other, or against all the rest."""

    def __init__(self, frame: Frame, actual: str, labels: Labels, rivals: list[str]) -> None:
        self.frame, self.actual, self.rivals = frame, actual, rivals
        o = self.options = frame.options
        self.classes = list(
            roles.predicted_classes(frame, actual) if o.predicted is None else o.predicted
        )
        if len(labels.names) == 1:
            said = list(frame.labels(self.classes[0]).names) if self.classes else []
            labels = with_other_class(labels, o.positive, said)
        self.labels = labels
        names = [*(o.score or ()), *roles.free_columns(frame, actual)]
        self.sets = class_sets(frame, names, labels.names, actual)
        self.class_of = {name: label for group in self.sets for label, name in group.items()}
        self.candidates = self._candidates(names)

        main = (o.score or [n for n in self.candidates if n not in rivals])[:1]
        lone = [n for n in main if o.score or not any(n in group.values() for group in self.sets)]
        named = {self.class_of[n]: n for n in lone if self.class_of.get(n) in labels.names}
        self.positive = choose_positive(frame, actual, labels, named)
        self.label = labels.names[self.positive]

    def _candidates(self, names: list[str]) -> list[str]:
        frame, labels = self.frame, self.labels.names
        for name in names[: roles.UNNAMED_LOOKED_AT]:
            label = None if name in self.class_of else named_class(name, names, labels, self.actual)
            if label and (frame.profile(name).is_fractional or name in (self.options.score or ())):
                self.class_of[name] = label
        in_sets = [name for group in self.sets for name in group.values()]
        shares = [name for name in self.class_of if frame.profile(name).is_share]
        found = dict.fromkeys([*in_sets, *roles.scores(frame, self.actual), *shares])
        return [name for name in found if name not in self.classes or name in in_sets]

    def read(self) -> Outcome:
        frame, o = self.frame, self.options
        scores, classes = self._choose_columns()
        frame.fetch({name: "text" if frame.profile(name).vector else "number" for name in scores})
        partner = self._partner(scores[0], classes) if scores else None
        flags = read_flags(frame, partner, self.labels, self.positive) if partner else None
        if partner and flags and not o.score and not self._belongs(scores[0], flags):
            frame.note(
                f"Did not use {quoted(scores[0])}, as it does not explain {quoted(partner)}. If "
                "it is the model's score, name it with --score."
            )
            scores = []
        cut, reading = None, o.score_is
        if scores:
            scores = roles.with_rival(frame, scores, self._for_positive(), self.rivals)
            models = [self._score(name, classes, main=name == scores[0]) for name in scores]
            if partner and flags:
                main = replace(models[0], values=frame.in_use(models[0].values))
                codes, size = frame.in_use(flags.codes), len(self.labels.names)
                cut = cuts.find_cut(main, partner, codes, size, o.lower_is_positive, frame.note)
            classes = [partner] if partner else []
            if models[0].origin and models[0].origin.predicted_column:
                reading = "confidence"
            for name in (o.predicted or ())[len(scores) :]:
                models.append(self._class(name))
                classes.append(name)
        else:
            classes = list(o.predicted or [n for n in classes if n not in self.rivals][:1])
            if not o.predicted:
                roles.note_rivals(frame, classes, self.classes, "--predicted")
            for name in conventions.ranked(roles.free_columns(frame, *classes), "score")[:1]:
                if o.score is None and not frame.profile(name).is_numeric:
                    frame.note(f"Did not use {quoted(name)} as a score, as it holds no numbers.")
            classes = roles.with_rival(frame, classes, self.classes, self.rivals)
            models = [self._class(name) for name in classes]
        others = [name for name in self.labels.names if name != self.label]
        if len(others) > 1:
            frame.note(f"{quoted(self.label)} is set against all the other classes together.")
        choices = {
            "score": tuple(scores),
            "predicted": tuple(classes) if classes else self.options.predicted,
            "positive": self.label,
            "score_is": reading,
        }
        names = (others[0] if len(others) == 1 else f"not {self.label}", self.label)
        codes = self.labels.codes
        return Outcome("binary", codes == self.positive, models, names, cut, choices, codes >= 0)

    def _for_positive(self) -> list[str]:
        """One candidate for each model: of a set of class columns, the positive class's."""
        spare = {n for group in self.sets for label, n in group.items() if label != self.label}
        if len(self.labels.names) > 2:
            return [
                name
                for name in self.candidates
                if self.class_of.get(name) == self.label or self.frame.profile(name).vector
            ] or ([] if self.classes else self.candidates)
        return [name for name in self.candidates if name not in spare]

    def _choose_columns(self) -> tuple[list[str], list[str]]:
        frame, o = self.frame, self.options
        if o.score:
            # Naming every class's column names one model.
            whole = [group for group in self.sets if set(group.values()) <= set(o.score)]
            spare = {n for group in whole for label, n in group.items() if label != self.label}
            return [name for name in o.score if name not in spare], self.classes
        if o.predicted and frame.profile(o.predicted[0]).is_fractional:
            frame.note(f"{quoted(o.predicted[0])} holds fractions, so it was read as a score.")
            self.options = replace(o, score=o.predicted, predicted=None)
            return list(o.predicted), []
        found = [name for name in self._for_positive() if name not in self.rivals]
        if o.score is not None or len(o.predicted or ()) > 1:
            found = []
        elif o.predicted and len(found) > 1:
            found.sort(key=lambda n: conventions.stem(n) != conventions.stem(self.classes[0]))
        if found:
            alike = [
                n for n in found if frame.profile(n).is_share == frame.profile(found[0]).is_share
            ]
            alike = [n for n in alike if not re.match(r"raw|em ", conventions.words(n))]
            if found[0] in alike:
                roles.note_rivals(frame, found[:1], alike, "--score")
            return found[:1], self.classes
        if any(name not in self.rivals for name in self.classes):
            return [], self.classes
        numbers = [] if o.score is not None else roles.unnamed_scores(frame, self.actual)
        numbers = [name for name in numbers if name not in self.rivals]
        classes = [] if o.predicted is not None else roles.unnamed_classes(frame, self.actual)
        if len(numbers) == 1 and (frame.profile(numbers[0]).is_share or not classes):
            frame.note(f"Took {quoted(numbers[0])} to be the score. Change it with --score.")
            return numbers, []
        if len(classes) == 1 and not numbers:
            frame.note(f"Took {quoted(classes[0])} to be the predicted class.")
            return [], classes
        option = "score" if numbers or not classes else "predicted"
        raise roles.ask_for_prediction(frame, self.actual, option, numbers or classes)

    def _partner(self, score: str, classes: list[str]) -> str | None:
        """The predicted class that comes from the same model as a score."""
        frame, given = self.frame, self.options
        if given.predicted and score in (given.score or ())[: len(given.predicted)]:
            return given.predicted[(given.score or ()).index(score)]
        table = frame.places[score].table
        classes = [n for n in classes if frame.places[n].table is table and n != score]
        ignored = {*conventions.words(self.actual).split(), *conventions.words(self.label).split()}

        def model_of(name: str) -> set[str]:
            return set(conventions.stem(frame.places[name].name).split()) - ignored

        same = [name for name in classes if model_of(name) == model_of(score)]
        plain_ones = [name for name in classes if len(classes) == 1 or not model_of(name)]
        return next(iter(same or plain_ones), None)

    def _belongs(self, score: str, flags: Flags) -> bool:
        """Whether a detected score goes with the predicted class. `credit_score` may not."""
        profile = self.frame.profile(score)
        telling = score in self.class_of or (conventions.rank(score, "score") or 0) <= 3
        if profile.vector or (not self.options.predicted and (telling or profile.is_share)):
            return True
        values = self.frame.parsed(score).values
        known = np.isfinite(values)
        values, codes = values[known], flags.codes[known]
        readings = (values, -values, np.where(codes == 1, values, 1 - values))
        if len(self.labels.names) > 2 or not known.any():
            return bool(known.any())
        return any(cuts.separates(reading, codes) for reading in readings[: 2 + profile.is_share])

    def _class(self, name: str) -> Model:
        flags = read_flags(self.frame, name, self.labels, self.positive)
        self.frame.drop(flags.codes < 0, f"{quoted(name)} is missing")
        origin = Origin(name, positive_spellings=flags.spellings)
        return Model(name, "class", flags.codes == 1, origin=origin)

    def _raw(self, name: str) -> tuple[Floats, Origin]:
        frame = self.frame
        if not (sample := frame.profile(name).vector):
            numbers = frame.numbers(name)
            return numbers.values, Origin(name, divisor=100.0 if numbers.percent else 1.0)
        vector = parse_vector(frame.cells(name, "text"), name)
        if list(sample) == [0]:
            return vector[0], Origin(name, 0)
        sources = vector_sources(frame, name, vector, self.labels)
        origin = next((o for label, o in sources.items() if key(label) == key(self.label)), None)
        if origin is None or origin.element is None:
            raise InputError(
                f"{quoted(name)} has no entry for the class {quoted(self.label)}. Choose another "
                "column with --score."
            )
        frame.note(
            f"Each cell of {quoted(name)} is a list; used its entry for {quoted(self.label)}."
        )
        return vector[origin.element], origin

    def _score(self, name: str, classes: list[str], *, main: bool) -> Model:
        frame = self.frame
        reading = self.options.score_is if main or self.options.score_is != "confidence" else None
        values, origin = self._raw(name)
        frame.require(name, values)
        stand_ins.drop_no_score(frame, name, values)
        low, high = frame.in_use(values).min(), frame.in_use(values).max()
        if low < 0 or high > 1:
            stand_ins.warn_of_codes(frame, name, values, any_value=True)
        percent = low >= 0 and 1.5 < high <= 100 and conventions.says_probability(name)
        if (
            origin.divisor == 1
            and high > 1
            and (reading == "percent" or (percent and reading != "as-written"))
        ):
            values, origin = hundredth(values), replace(origin, divisor=100.0)
            low, high = low / 100, high / 100
            frame.note(
                f"{quoted(name)} was read as percentages (50 is 0.5). Change that with --score-is."
            )
        is_probability = bool(low >= 0 and high <= 1)
        partner = self._partner(name, classes)
        if reading == "confidence" and not (partner and is_probability):
            raise InputError(
                f"To be read as confidence, {quoted(name)} must run from 0 to 1 and have a "
                "predicted class beside it. Name that with --predicted, or change --score-is."
            )
        if not is_probability or reading == "as-written":
            return Model(name, "score", values, is_probability, origin)
        values = values if frame.used.all() else np.where(frame.used, values, 0)
        own = self.class_of.get(name)
        if own not in (None, self.label) and len(self.labels.names) == 2:
            if not self.options.lower_is_positive:
                values, origin = complement(values), replace(origin, complement=True)
                frame.note(
                    f"{quoted(name)} is the probability of {quoted(own)}, so 1 minus it was used "
                    f"for {quoted(self.label)}."
                )
        elif partner and len(self.labels.names) == 2 and origin.element is None:
            flags = read_flags(frame, partner, self.labels, self.positive)
            if reading == "confidence" or (
                own is None and self._is_confidence(name, values, flags)
            ):
                frame.drop(flags.codes < 0, f"{quoted(partner)} is missing")
                values = np.where(flags.codes == 1, values, complement(values))
                origin = replace(
                    origin, predicted_column=partner, positive_spellings=flags.spellings
                )
                frame.note(
                    f"{quoted(name)} is the confidence in whichever class {quoted(partner)} gives, "
                    f"so it was converted to the probability of {quoted(self.label)}. Change that "
                    "with --score-is."
                )
        elif not partner and own is None and low >= 0.5 and frame.used.sum() >= 30:
            frame.note(
                f"{quoted(name)} is never under 0.5, so it may be the confidence in a predicted "
                "class. If so, add that column and name it with --predicted.",
                warn=True,
            )
        return Model(name, "score", values, True, origin)

    def _is_confidence(self, name: str, values: Floats, flags: Flags) -> bool:
        values, codes = self.frame.in_use(values), self.frame.in_use(flags.codes)
        if cuts.separates(values, codes) or cuts.separates(-values, codes):
            named = conventions.rank(name, "confidence") is not None or name == "Score"
            return bool(named and values.min() >= 0.5)
        return cuts.separates(np.where(codes == 1, values, 1 - values), codes)
