"""One audit of the finished reading: does the file contradict it?

A contradiction is a question. Where the user has named the very thing in doubt, that is the
answer, and the contradiction is a warning.
"""

from collections.abc import Sequence

import numpy as np

from metrics_core.errors import Question
from metrics_core.formats import counted
from metrics_core.ingest import bounds
from metrics_core.ingest.applying.models import read_model
from metrics_core.ingest.applying.outcomes import read_outcomes
from metrics_core.ingest.cells.labels import leaning
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.conventions import is_named_for, rank, says, subject
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates, cuts, evidence, outcome
from metrics_core.ingest.guessing.evidence import BEYOND_CHANCE, SUSPECT, strength
from metrics_core.ingest.guessing.outcome import SECOND_FILE
from metrics_core.notes import Note, Remedy
from metrics_core.options import Options
from metrics_core.reading import Reading

_ENOUGH = 30  # rows, below which a perfect fit may be luck


def audit(frame: Frame, reading: Reading, given: Options) -> None:
    """`given` holds what the user named."""
    _Audit(frame, reading, given).run()


class _Audit:
    def __init__(self, frame: Frame, reading: Reading, given: Options) -> None:
        self.frame, self.reading, self.given = frame, reading, given
        self.actual, self.main = frame.options.actual or "", reading.outputs[0]
        self.merit = outcome.merit(frame, self.actual)
        self.spare = candidates.unnamed(frame, candidates.free_columns(frame))

    def run(self) -> None:
        task = self.frame.options.task
        self.names_disagree()
        outcomes = read_outcomes(self.frame, self.reading)
        values = read_model(self.frame, self.reading, self.main).values
        rows = evidence.some_rows(self.frame)
        if task == "multiclass":
            said = values[rows].argmax(axis=1) if values.ndim == 2 else values[rows]
            self.outcome_is_a_copy(said, outcomes[rows])
            self.classes_are_renumbered(said, outcomes[rows])
            return
        link = evidence.link(values[rows].astype(float), outcomes[rows].astype(float))
        if task == "regression":
            self.outcome_is_a_copy(values[rows], outcomes[rows])
            self.forecast_is_far()
        else:
            self.outcome_is_a_prediction(values[rows], outcomes[rows])
            self.another_outcome_fits(abs(link))
        if abs(link) < SUSPECT and len(rows) >= _ENOUGH and outcomes[rows].std():
            self.another_model_fits()
            self.outcome_is_a_feature()
        if self.main.kind == "score":
            self.score_is_upside_down(-link if self.frame.options.lower_is_positive else link)
            self.score_is_saturated(self.frame.in_use(values))

    def ask_for_outcome(self, cause: str, likely: Sequence[str], *remedies: Remedy) -> None:
        if self.given.actual is None:
            raise outcome.ask(
                self.frame, f"{cause}. ", [*likely, self.actual], self.spare, *remedies
            )
        self.frame.note(f"{cause}.", Remedy("Check what happened", "actual"), *remedies, warn=True)

    def names_disagree(self) -> None:
        """The prediction is named for one outcome, and is judged against another."""
        about = subject(self.main.name)
        if not about or subject(self.actual) in ("", about) or not says(self.main.name, "output"):
            return
        theirs = [n for n in self.spare if subject(n) == about and rank(n, "actual") == 1]
        if theirs:
            cause = f"{quoted(self.main.name)} is named for {quoted(theirs[0])}"
            self.ask_for_outcome(f"{cause}, not for {quoted(self.actual)}", theirs)

    def may_be_predicted(self, outcomes: np.ndarray) -> bool:
        is_sure = self.merit is not None and self.merit <= 1  # as `actual` and `true_label` are
        return not is_sure and len(outcomes) >= _ENOUGH and outcomes.min() < outcomes.max()

    def outcome_is_a_copy(self, said: np.ndarray, outcomes: np.ndarray) -> None:
        same = (said == outcomes).all() or (np.round(said) == outcomes).all()
        # Beside a predicted class, `label` and `target` are outcomes: a task may be easy.
        is_paired = self.main.kind == "class" and self.merit is not None
        if same and not is_paired and self.may_be_predicted(outcomes):
            cause = f"{quoted(self.actual)} is what the model says in every row, as a prediction is"
            self.ask_for_outcome(cause, [], SECOND_FILE)

    def outcome_is_a_feature(self) -> None:
        """Only its values made it the outcome, and the model has nothing to do with it."""
        chosen = self.given.actual or "labels" in self.frame.columns.joined
        if self.merit is None and not chosen and not is_named_for(self.main.name, self.actual):
            cause = f"{quoted(self.main.name)} has no clear link to {quoted(self.actual)}"
            self.ask_for_outcome(cause, [], SECOND_FILE)

    def outcome_is_a_prediction(self, values: np.ndarray, outcomes: np.ndarray) -> None:
        """The chosen outcome may be the model's predicted class, which makes it look perfect."""
        if not self.may_be_predicted(outcomes):
            return
        actual, model, values = quoted(self.actual), quoted(self.main.name), values.astype(float)
        for signed in (values, -values):
            if not cuts.separates(signed, outcomes):
                continue
            cause = f"{actual} is exactly a cut of {model}, as a prediction is"
            others = self.other_outcomes()
            passed, flagged = cuts.gap(signed, outcomes)
            # A model that is really perfect leaves a margin between the classes.
            if self.merit == 2 and not others and flagged - passed > 0.1 * np.ptp(values):
                self.frame.note(f"{cause}.", SECOND_FILE, warn=True)
            else:
                self.ask_for_outcome(cause, others, SECOND_FILE)
            return
        if any(cuts.is_overridden_cut(signed, outcomes) for signed in (values, -values)):
            cause = f"{actual} is a cut of {model} in all but a few rows, as a decision is"
            self.ask_for_outcome(cause, self.other_outcomes(), SECOND_FILE)
            return
        no_class = not self.frame.options.predicted and self.main.kind == "score"
        if no_class and self.main.is_share and values.min() >= 0.5:
            cause = f"{model} is never under 0.5, so it may be the confidence in a predicted class"
            cause += f", which may be {actual}"
            self.ask_for_outcome(cause, self.other_outcomes(), SECOND_FILE)

    def other_outcomes(self) -> list[str]:
        """The two-way columns that the model fits and that are no cut of it, the closest first."""
        frame, model = self.frame, self.main.name
        links = {
            name: strength(frame, model, name)
            for name in self.spare
            if frame.profile(name).is_two_way
            and not says(name, "output")
            and not candidates.one_to_one(frame, self.actual, name)
            and not outcome.is_cut_of(frame, model, name)
        }
        linked = [name for name in links if links[name] > BEYOND_CHANCE]
        return sorted(linked, key=lambda name: -links[name])

    def another_outcome_fits(self, link: float) -> None:
        """The chosen outcome may be a feature that is called `label`, `class` or `event`."""
        frame, model = self.frame, self.main.name
        if self.given.actual or is_named_for(model, self.actual):
            return
        if self.merit is not None and self.merit <= 0:
            return
        faint = self.merit is not None and self.merit >= 3
        rivals = []
        for name in self.other_outcomes():
            named = rank(name, "actual") is not None or is_named_for(model, name)
            closer = strength(frame, model, name) > link
            alike = strength(frame, name, self.actual) > 0.5 * len(frame.profile(name).cells) ** 0.5
            likely = named or alike or (closer and outcome.is_event(frame.profile(name)))
            outweighs = named and closer and self.merit != 1
            if link < SUSPECT or outweighs or (faint and likely and not says(name, "sex")):
                rivals.append(name)
        if rivals:
            cause = (
                f"{quoted(model)} fits {some(rivals, 3)}, and may not be for {quoted(self.actual)}"
            )
            self.ask_for_outcome(cause, rivals)

    def forecast_is_far(self) -> None:
        frame, model = self.frame, self.main.name
        sure = self.given.actual or (self.merit is not None and self.merit <= 0)
        if sure or candidates.is_near(frame, model, self.actual):
            return
        near = [name for name in self.spare if not says(name, "output")]
        near = [name for name in near if candidates.is_near(frame, model, name)]
        if near := [name for name in near if strength(frame, model, name) > BEYOND_CHANCE]:
            self.ask_for_outcome(f"{quoted(model)} is far from {quoted(self.actual)}", near)

    def another_model_fits(self) -> None:
        """The model does no better than chance, and a column that could be one does."""
        frame, model = self.frame, self.main.name
        if self.given.score or self.given.predicted:
            return
        if self.main.kind == "score":
            likely = candidates.scores(frame, self.actual)
            option, likely = "score", likely + candidates.unnamed_shares(frame, self.actual)
        elif self.main.kind == "class":
            option, likely = "predicted", candidates.predicted_classes(frame, self.actual)
        else:
            option, likely = "predicted", candidates.predicted_numbers(frame, self.actual)
        likely = [name for name in list(dict.fromkeys(likely))[:50] if name in self.spare]
        if better := [n for n in likely if strength(frame, n, self.actual) > BEYOND_CHANCE]:
            raise Question(
                f"{quoted(model)} does no better than chance, unlike {some(better, 3)}. Which "
                "column holds the model's prediction?",
                option,
                [*better, model],
            )

    def score_is_upside_down(self, link: float) -> None:
        """Where the labels do not say which class is the event, the score may be the other's."""
        frame, (negative, positive) = self.frame, self.reading.labels
        guessed = any(note.code == "positive_guessed" for note in frame.notes)
        if not guessed or link > -SUSPECT:
            return
        cause = Note(
            f"{quoted(self.main.name)} ranks {quoted(positive)} worse than chance would, so it may "
            "be the other class's score.",
            Remedy("If it runs the other way, change the direction", "lower_is_positive"),
        )
        if leaning(positive) <= 0:
            question = Note(f"{cause.text} Which class is to be flagged?", *cause.remedies)
            raise Question(question, "positive", [negative, positive])
        frame.note(cause, Remedy("Or change the class to flag", "positive"), warn=True)

    def score_is_saturated(self, values: np.ndarray) -> None:
        """Rounding ties probabilities at 0 and 1 that a raw logit would still put in order."""
        frame, model = self.frame, self.main.name
        logits = [name for name in self.spare if says(name, "logit")][:5]
        if not (logits and self.main.is_share):
            return
        tied = int(np.count_nonzero((values == 0) | (values == 1)))
        if tied < max(5, 0.05 * len(values)):
            return
        for name in (name for name in logits if frame.profile(name).is_fractional):
            raw = frame.in_use(frame.columns.numbers(name).values)
            if abs(evidence.link(raw, values)) > 0.8 * len(values) ** 0.5:
                frame.note(
                    f"{quoted(model)} is exactly 0 or 1 in {counted(tied, 'row', 'rows')}, so no "
                    f"threshold can tell them apart. {quoted(name)} still puts them in order.",
                    Remedy("To choose a threshold on it, name it", "score", name),
                    warn=True,
                    code="saturated",
                )
                return

    def classes_are_renumbered(self, said: np.ndarray, outcomes: np.ndarray) -> None:
        """A model that is nearly always wrong in one way may just number its classes otherwise."""
        labels, size = self.reading.labels, len(self.reading.labels)
        if len(said) < _ENOUGH or size > bounds.CLASSES:
            return
        tally = np.bincount(said * size + outcomes, minlength=size**2).reshape(size, size)
        right, best, guessing = np.trace(tally), tally.max(axis=1).sum(), tally.sum(axis=0).max()
        if right > guessing or best <= guessing + 0.25 * len(said):
            return
        np.fill_diagonal(tally, 0)
        theirs, ours = divmod(int(tally.argmax()), size)
        cause = (
            f"{quoted(self.main.name)} is no better than a fixed guess, but its "
            f"{quoted(labels[theirs])} often goes with the outcome {quoted(labels[ours])}. Both "
            "columns must number or name the classes in the same way."
        )
        if not self.given.task:
            question = f"{cause} Correct the file, or score the classes as they are written?"
            raise Question(question, "task", ["multiclass"])
        self.frame.note(cause, warn=True)
