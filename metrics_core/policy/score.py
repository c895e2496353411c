"""How a score comes from the file, so that a rule is said and written on the file's own terms."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import numpy as np

from metrics_core.decimals import complement, hundredth, shortest
from metrics_core.formats import plain
from metrics_core.policy.writer import Headings, Writer
from metrics_core.predictions import Floats, Predictions
from metrics_core.reading import Origin
from metrics_core.scenario.valid import STRICT

Gap = tuple[float | None, float | None]  # the last score that a cut flags, and the first it passes
_LOGIT_TOLERANCE = 4e-6  # the most that 32 bits move the difference of two numbers under 64


@dataclass(frozen=True)
class Score:
    origin: Origin | None = None
    lower_is_positive: bool = False
    no_score: tuple[float, ...] = ()  # values in the file that stand for a missing score
    headings: Headings = field(default=(), compare=False)  # see `Predictions.headings`
    # It was counted in steps, so nothing is known of the cases on either side of a cut.
    is_stepped: bool = field(default=False, compare=False)

    __pydantic_config__ = STRICT

    @classmethod
    def of(cls, predictions: Predictions) -> Score:
        lower = predictions.lower_is_positive and predictions.model.kind == "score"
        origin = predictions.model.origin or Origin(predictions.model.name)
        headings = tuple(predictions.headings.items())
        return cls(
            origin, lower, cls.codes_in(predictions.options), headings, predictions.is_reduced
        )

    @staticmethod
    def codes_in(options: Mapping[str, Any]) -> tuple[float, ...]:
        given = (str(code).replace("−", "-") for code in np.ravel(options.get("no_score", ())))
        return tuple(float(code.replace(",", ".")) for code in given)

    @property
    def source(self) -> Origin:
        return self.origin or Origin("score")

    @property
    def is_class(self) -> bool:
        return bool(self.source.positive_spellings) and self.source.predicted_column is None

    @property
    def refers(self) -> bool:
        """Whether it is a confidence. A case that has none is then referred, and not passed."""
        return self.source.is_confidence

    @property
    def parts(self) -> list[Score]:
        """The scores of which this is the highest, or else itself."""
        return [replace(self, origin=part) for part in self.source.largest_of] or [self]

    # The file's own scale

    def shown(self, threshold: float) -> float:
        """A threshold as the file's column would have it: 1.7 for 0.017, among percentages."""
        return self._in_file(threshold, self.source.complement)

    def all_shown(self, scores: Floats) -> Floats:
        """As `shown`, for many scores."""
        values = complement(scores) if self.source.complement else scores
        if self.source.divisor == 1:
            return values
        short = (values * 100).round(12)
        return np.where(hundredth(short) == values, short, values * 100)

    def typed(self, number: float) -> float:
        """The reverse of `shown`."""
        return self._read(number, self.source.complement)

    def _in_file(self, score: float, flip: bool) -> float:
        if not flip and self.source.divisor == 1:
            return score
        exact = Decimal(repr(float(score)))
        return float((1 - exact if flip else exact) * Decimal(self.source.divisor))

    def _read(self, number: float, flip: bool) -> float:
        values = np.array([number], float)
        values = values if self.source.divisor == 1 else hundredth(values)
        return float((complement(values) if flip and abs(number) < 1e15 else values)[0])

    @property
    def flags_low(self) -> bool:
        """Whether it is the low numbers of the file's column that are flagged."""
        return self.lower_is_positive != self.source.complement

    def reaching(self, threshold: float) -> str:
        """0.017 or more."""
        return f"{plain(self.shown(threshold))} or {'less' if self.flags_low else 'more'}"

    @property
    def in_words(self) -> str:
        """The number that `shown` gives, as a person would find it in the file."""
        origin = self.source
        if origin.largest_of:
            first = origin.largest_of[0]
            if not any(part.complement for part in origin.largest_of):
                return "the highest class probability"
            name = _entry(first.column, first.element)
            return f"the higher of {name} and {plain(first.divisor)} minus that"
        name = _entry(origin.column, origin.element)
        if origin.predicted_column:
            flagged = origin.positive_spellings[0] if origin.positive_spellings else "positive"
            return (
                f"{name} where “{origin.predicted_column}” is “{flagged}”, and "
                f"{plain(origin.divisor)} minus {name} elsewhere"
            )
        return (
            f"{name} minus {_entry(origin.minus, origin.minus_element)}" if origin.minus else name
        )

    @property
    def is_a_column(self) -> bool:
        origin = self.source
        return origin.element is None and not (
            origin.predicted_column or origin.minus or origin.largest_of
        )

    @property
    def aside(self) -> str:
        """To follow a threshold, where a reader could take "the score" for something else."""
        origin = self.source
        in_percent = origin.divisor != 1 and not origin.predicted_column
        if self.is_a_column and not (origin.complement or in_percent):
            return ""
        score = f"{self.in_words} as written" if self.is_a_column else self.in_words
        noun = "confidence" if self.refers else "score"
        return f" (the {noun} being {score}{', from 0 to 100' if in_percent else ''})"

    # In code

    def written(self, writer: Writer) -> tuple[str, list[str]]:
        """The number that the file holds, and the tests of whether it is a score at all.

        Some databases rank NaN above every number, and would flag it.
        """
        origin = self.source
        if origin.largest_of:
            each = [(part, *part.written(writer)) for part in self.parts]
            shares = [part.as_share(writer, value) for part, value, _ in each]
            shares = [
                f"(1 - {share})" if part.complement else f"({share})"
                for part, share in zip(origin.largest_of, shares, strict=True)
            ]
            tests = dict.fromkeys(test for _, _, own in each for test in own)
            return writer.named("confidence", writer.greatest(shares)), list(tests)
        values = [writer.value(origin)]
        if origin.minus:
            other = replace(origin, column=origin.minus, element=origin.minus_element)
            values.append(writer.value(other))
        codes = dict.fromkeys(c for code in self.no_score for c in (code, _single(code)))
        known = [writer.finite(value) for value in values]
        known += [writer.differs(value, writer.bound(code)) for value in values for code in codes]
        if origin.predicted_column:
            known.append(writer.present(origin.predicted_column))
        if origin.minus:
            return writer.named("difference", " - ".join(map(writer.real, values))), known
        return values[0], known

    def as_share(self, writer: Writer, value: str) -> str:
        """What `written` gave, in 64 bits and no longer a percentage."""
        origin = self.source
        if origin.largest_of:
            return value
        share = value if origin.minus or origin.element is not None else writer.real(value)
        return share if origin.divisor == 1 else f"{share} / {writer.number(origin.divisor)}"

    def converted(self, writer: Writer, value: str) -> str:
        """The score itself, from what `written` gave."""
        origin, share = self.source, self.as_share(writer, value)
        if origin.predicted_column:
            said = writer.among(origin.predicted_column, origin.positive_spellings)
            return writer.named("score", writer.choose(said, share, f"1 - {share}"))
        share = f"1 - {share}" if origin.complement else share
        return value if share == value else writer.named("score", share)

    def reaches(self, writer: Writer, value: str, threshold: float, gap: Gap | None) -> str:
        """A comparison of the file's own number, with no arithmetic to round it."""
        if self.is_stepped:  # as the steps were made. Some databases would compare in 32 bits
            value = writer.real(value)

        def compared(flip: bool) -> str:
            sign = -1.0 if self.lower_is_positive != flip else 1.0
            edge = sign * self._edge(threshold, gap or (None, None), flip, sign) + 0.0
            return f"{value} {'>=' if sign > 0 else '<='} {writer.bound(edge)}"

        origin = self.source
        if origin.predicted_column is None:
            return compared(origin.complement)
        said = writer.among(origin.predicted_column, origin.positive_spellings)
        return writer.either(said, compared(False), compared(True))

    def _edge(self, threshold: float, gap: Gap, flip: bool, sign: float) -> float:
        """What to compare with. Here the file's numbers are times `sign`, so high ones flag.

        A database that holds 0.02 in 32 bits compares 0.01999999955. So where the cases on either
        side of the cut would cross it when stored like that, the edge moves just past them.
        """
        nominal, exact = sign * self._in_file(threshold, flip), self._exact(threshold, flip, sign)
        last, first = (None if s is None else sign * self._in_file(s, flip) for s in gap)
        if self.is_stepped:
            return exact
        if gap == (None, None) or max(abs(end or 0) for end in (nominal, last, first)) > 1e30:
            return exact
        tolerance = _LOGIT_TOLERANCE if self.source.minus else 2 * abs(exact - nominal)
        low = math.inf if last is None else min(last - tolerance, _single(last))
        high = -math.inf if first is None else max(first + tolerance, _single(first, 0.5))
        if high >= low and self.source.minus and last is not None and first is not None:
            return min(last, max((last + first) / 2, math.nextafter(first, last)))
        if high >= low:  # 32 bits could not tell these cases apart
            return exact
        if high < nominal <= low:
            return nominal
        if nominal > low:
            return 0.0 - shortest(-low, -max(high, low - _spacing(low)))
        return shortest(math.nextafter(high, low), min(low, high + _spacing(high)))

    def _exact(self, threshold: float, flip: bool, sign: float) -> float:
        """The least number that the reader turns into a flagged score."""
        nominal = sign * self._in_file(threshold, flip)
        if not flip and self.source.divisor == 1:
            return nominal

        def flags(number: float) -> bool:
            score = self._read(sign * number, flip)
            return score <= threshold if self.lower_is_positive else score >= threshold

        reach = 1e-15 * max(abs(nominal), self.source.divisor if flip else 0)
        out, inside = (nominal - reach, nominal) if flags(nominal) else (nominal, nominal + reach)
        for _ in range(64):
            middle = (out + inside) / 2
            out, inside = (out, middle) if flags(middle) else (middle, inside)
        return inside

    @property
    def expected_form(self) -> str:
        """What production's column must hold."""
        origin = self.source
        name = f"“{origin.column}”"
        if origin.largest_of:
            others = " So must the other probabilities." if len(origin.columns) > 1 else ""
            return self.parts[0].expected_form + others
        if origin.element is not None:
            return f"{name} must hold lists like the file's, with one number for each class."
        if origin.divisor != 1:
            return (
                f"{name} must be a number from 0 to 100. If it is text such as “57,3 %”, convert "
                "that to 57.3 first."
            )
        return f"{name} must be a number. If it is text such as “0,25”, convert it first."

    @property
    def absent(self) -> str:
        """The values that are no score, in words."""
        return " or ".join(["missing", "infinite", *map(plain, self.no_score)])

    def assumes(self) -> tuple[str, ...]:
        """What must be true of production's table, for a rule that flags."""
        if self.is_class:
            return (f"Any other label in “{self.source.column}”, or none, is not flagged.",)
        if self.refers:
            what = "with a probability that" if self.source.largest_of else "whose confidence"
            return self.expected_form, f"A case {what} is {self.absent} is referred."
        return self.expected_form, (
            f"A case whose score is {self.absent} is not flagged. One that was left out of the "
            "counts for another reason is judged by its score."
        )


def _entry(column: str, element: int | str | None) -> str:
    if element is None:
        return f"“{column}”"
    return f"entry {element + 1 if isinstance(element, int) else f'“{element}”'} of “{column}”"


def _spacing(value: float) -> float:
    return float(np.spacing(np.float32(abs(value))))


def _single(value: float, onward: float = 0.0) -> float:
    """As 32 bits hold it, or that share of the way to the next number that they can hold."""
    if abs(value) > 1e38:
        return value
    held = np.float32(value)
    return float(held) + onward * (float(np.nextafter(held, np.float32(np.inf))) - float(held))
