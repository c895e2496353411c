"""The rule that gives each case the choice with the least expected cost: said, and written."""

from dataclasses import dataclass
from typing import Any

from metrics_core.formats import listed
from metrics_core.measures import AMOUNT, CASES
from metrics_core.policy.base import Explanation
from metrics_core.policy.gain_words import explanation_of
from metrics_core.policy.gains import Gains, Sum
from metrics_core.policy.writer import Tests, Writer
from metrics_core.scenario import Words


@dataclass(frozen=True, kw_only=True)
class ByGain(Gains):
    rule = "per_case"
    needs = "score"
    is_tuned = True
    label = "per case"

    def sentence(self, words: Words) -> str:
        verbs = " or ".join(self.actions) or "flag"
        weighed = listed(["its score", *(f"“{self.name_of(m)}”" for m in self.measures)])
        return (
            f"{verbs} each {words.one('case')} by the money that it is expected to save, "
            f"from {weighed}"
        )

    def explanation(self, words: Words) -> Explanation:
        return explanation_of(self, words)

    def simple_terms(self) -> dict[str, Any]:
        """For the JSON, where there is one action, no curve and no column but the amount.

        Flag when p × (benefit + benefit_rate × amount) − (1 − p) × (harm + harm_rate × amount)
        is at least `min_gain`, where p is the probability with its odds multiplied by `odds`.
        """
        if self.actions or self.curve or set(self.measures) - {AMOUNT}:
            return {}
        benefit, harm = dict(self.stakes[0].benefit), dict(self.stakes[0].harm)
        return {
            "benefit": benefit.get(CASES, 0.0),
            "benefit_rate": benefit.get(AMOUNT, 0.0),
            "harm": harm.get(CASES, 0.0),
            "harm_rate": harm.get(AMOUNT, 0.0),
            "odds": self.odds,
            "complement": self.score.lower_is_positive,
            "min_gain": self.capacity_charge,
        }

    def tests(self, writer: Writer) -> list[tuple[int, Tests]]:
        if all(least is None for least in self.least):
            return []
        value, known = self.score.written(writer)
        p, columns = self._chance_written(writer, value), {}
        for measure in self.measures:
            column = writer.column(self.name_of(measure))
            columns[measure] = writer.real(column)
            if self.missing_amount is not None and self.name_of(measure) == self.amount:
                gap = writer.number(self.missing_amount)
                filled = writer.choose(writer.finite(column), columns[measure], gap)
                columns[measure] = writer.named(AMOUNT, filled)
            else:
                known.append(writer.finite(column))

        def linear(terms: Sum) -> str:
            parts = [
                writer.number(rate) + ("" if measure == CASES else f" * {columns[measure]}")
                for measure, rate in terms
            ]
            return f"({' + '.join(parts) or 0})"

        gains = [
            writer.named(f"gain_{n}", f"{p} * {linear(stake.swing)} - {linear(stake.harm)}")
            for n, stake in enumerate(self.stakes, 1)
        ]
        compared = [*gains, " - ".join(gains)]
        held = [
            None if least is None else f"{gain} >= {writer.number(least)}"
            for gain, least in zip(compared, self.least, strict=False)
        ]
        earned = [(1, held[::2]), (2, held[1:2])][: len(gains)]
        found = [(n, list(filter(None, tests))) for n, tests in earned if all(tests)]
        if self.score.refers:
            return [(n, [writer.or_unknown(tests, known)]) for n, tests in found]
        return [(n, [*tests, *known]) for n, tests in found]

    def _chance_written(self, writer: Writer, value: str) -> str:
        p = self.score.converted(writer, value)
        if self.curve:
            return self.curve.written(writer, p)
        p = writer.named("p", f"1 - {p}") if self.score.lower_is_positive else p
        odds = writer.number(self.odds)
        return (
            p if self.odds == 1 else writer.named("p", f"{p} * {odds} / ({p} * {odds} + 1 - {p})")
        )

    def assumes(self) -> tuple[str, ...]:
        names = listed([f"“{self.name_of(measure)}”" for measure in self.measures])
        if not names:
            return self.score.assumes()
        also = f"{names} must be known when the decision is made, and be plain numbers."
        return (*self.score.assumes(), also)
