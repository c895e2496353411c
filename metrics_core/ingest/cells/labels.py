"""Class labels: which spellings are the same class, and which class means "it happened"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, as_text
from metrics_core.lazy import lazy


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


YES = _words(
    "true t yes y wahr ja j vrai oui verdadero sí si vero sì verdadeiro sim waar sant sann sand "
    "tosi kyllä prawda tak pravda ano igaz igen doğru evet истина да 是 はい 真 예"
)
NO = _words(
    "false f no n falsch nein faux non falso não nao onwaar nee falskt falsk usann nej nei epätosi "
    "ei fałsz nie nepravda ne hamis nem yanlış hayır ложь нет 否 いいえ 假 아니오"
)
EVENTS = _words(
    "positive pos + positiv positif positivo fraud fraudulent fraude betrug spam churn churned "
    "churner attrited attrition exited left default defaulted defaulter delinquent bad poor "
    "malignant cancer disease diseased sick ill abnormal abnorm anomaly anomalous outlier attack "
    "malicious malware phishing toxic fake defect defective faulty fault fail failed failure event "
    "case present presence dead died death deceased converted clicked responded purchased "
    "suspicious flagged alert cancelled canceled readmitted survived"
)
NON_EVENTS = _words(
    "negative neg - negativ négatif negativo legit legitimate genuine ham stay stayed retained "
    "existing good benign healthy normal norm ok okay clean safe valid inlier control absent "
    "absence alive paid repaid pass passed none nonevent real"
)
UNDECIDED = MAYBE_GAPS - {"none"} | _words(
    "unknown unk unsure uncertain undecided undetermined indeterminate inconclusive pending tbd "
    "maybe draw tie unlabelled unlabeled unbekannt inconnu"
)
_NEGATIONS = _words("no not non without never kein keine nicht ohne pas sans sin sem")
_FAILURE = re.compile(
    r"(?:.*[ _])?(?:error|abstain(?:ed)?|refus(?:al|ed)|timeout|unpars\w+)|invalid"
)
_OPPOSITES = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"), ("-1", "1"))
_NUMBER = re.compile(r"[+-]?(?:0|[1-9]\d{0,17})(?:\.\d+|,0{1,2}|,0{4,})?(?:e[+-]?\d{1,2})?")
_WRAPPED = re.compile(
    r"""b?'(.*)'|=?"(.*)"|\[(-?[\d.]+)\]|(?:tensor|np\.\w+)\((.*?)(?:, \w+=.*)?\)|'(-?\d+)"""
)
_WEKA = re.compile(r"\d+:(?!\d\d)(.+)")


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of classes. A code of -1 is a gap; the classes are in sorted order."""

    codes: NDArray[np.int32]
    names: tuple[str, ...]
    spellings: tuple[tuple[str, ...], ...]  # each class as the file writes it

    @lazy
    def keys(self) -> list[str]:
        return [key(name) for name in self.names]

    @lazy
    def _codes_by_key(self) -> dict[str, int]:
        numbered = reversed(list(enumerate(self.spellings)))  # so that the first class wins
        return {key(spelling): code for code, spellings in numbered for spelling in spellings}

    def find(self, label: object) -> int | None:
        """The class that a user means by a label, however they spelt it."""
        wanted = key(str(label))
        if wanted in self._codes_by_key:
            return self._codes_by_key[wanted]
        alike = [c for c, k in enumerate(self.keys) if truth(k) == truth(wanted) is not None]
        return alike[0] if len(alike) == 1 and len(self.names) <= 2 else None

    def only(self, codes: Sequence[int]) -> Labels:
        """The other classes become gaps."""
        if len(codes) == len(self.names):
            return self
        place = {code: new for new, code in enumerate(codes)}
        return Labels(
            self.recoded([place.get(code, -1) for code in range(len(self.names))]),
            tuple(self.names[code] for code in codes),
            tuple(self.spellings[code] for code in codes),
        )

    def recoded(self, table: Sequence[int]) -> NDArray[np.int32]:
        """Each row's entry in a table that has one for each class; gaps stay -1."""
        if list(table) == list(range(len(table))):
            return self.codes.copy()
        return np.array([*table, -1], np.int32)[self.codes]


def tidy(label: str) -> str:
    """A label without the wrapping that tools add: 1.0 is 1 and Weka's 2:no is no."""
    label = " ".join(unicodedata.normalize("NFC", label).split())
    if match := _WRAPPED.fullmatch(label) or _WEKA.fullmatch(label):
        label = match[match.lastindex or 0].strip()
    number = number_of(label)
    if number is None or label.isdigit():
        return label
    return str(int(number)) if number.is_integer() else repr(number)


@lru_cache(maxsize=2**14)
def key(label: str) -> str:
    text = unicodedata.normalize("NFKC", label)
    text = re.sub(r"^label_(?=\d+$)", "", tidy(text).casefold())  # Hugging Face's LABEL_1 is 1
    return re.sub(r"(?<=[^\W\d]{2})\.$", "", text)  # "Yes." is yes


def number_of(label: str) -> float | None:
    label = label.lower().replace("−", "-")
    return float(label.replace(",", ".")) if _NUMBER.fullmatch(label) else None


def order(label: str) -> tuple[int, float, str]:
    number = number_of(label)
    return (1, 0, label.casefold()) if number is None else (0, number, "")


def truth(label_key: str) -> bool | None:
    if label_key in YES or label_key == "1":
        return True
    return False if label_key in NO or label_key == "0" else None


def leaning(label: str) -> int:
    """Above zero for a label that says the event happened, below for one that says it did not."""
    text = key(label)
    if (said := truth(text)) is not None:
        return 2 if said else -2
    words = re.findall(r"[^\W_]+|^[+-]$", text)
    if _NEGATIONS.intersection(words[:1]) or any(
        word in _NEGATIONS and following.isalpha() for word, following in pairwise(words)
    ):
        return -2
    if text == "-1" or NON_EVENTS.intersection(words):
        return -1
    return 1 if EVENTS.intersection(words) else 0


def by_meaning(first: str, second: str) -> int | None:
    """Which of two labels (0 or 1) is the event, if the labels themselves say."""
    a, b = key(first), key(second)
    x, y = number_of(a), number_of(b)
    if x is not None and y is not None:
        return int(y > x)
    for index, (event, other) in enumerate(((a, b), (b, a))):
        if re.fullmatch(rf"(?:not|non|no|un)[ _-]?{re.escape(event)}", other):
            return index
        if event.startswith(">") and other.startswith(("<", "≤")):
            return index
    if {a, b} == {"b", "m"}:  # benign and malignant
        return int(b == "m")
    # A lone letter means yes or no only beside its opposite: F may be female, N north.
    u, v = leaning(a), leaning(b)
    if u * v == 0 and min(len(a), len(b)) == 1 and (a if u else b).isalpha():
        return None
    return None if u == v else int(v > u)


def abstains(label_key: str, beside_answers: bool) -> bool:
    """Whether a predicted label that is no outcome says that the model gave no answer."""
    failed = label_key in ("-1", "none") or _FAILURE.fullmatch(label_key[:100])
    return label_key in UNDECIDED or bool(beside_answers and failed)


def with_other_class(labels: Labels, positive: str | None, also: list[str]) -> Labels:
    """Name the class that a file with a single outcome lacks."""
    (only,) = labels.names
    others = [name for name in also if key(name) != key(only)]
    if positive is not None and labels.find(positive) is None:
        other = positive
    elif len(others) == 1 and len(also) == 2:
        other = others[0]
    elif pair := next((pair for pair in _OPPOSITES if key(only) in pair), None):
        other = pair[1] if key(only) == pair[0] else pair[0]
        if only.istitle():
            other = other.title()
    else:
        other = "positive" if leaning(only) < 0 else f"not {only}"
    return Labels(labels.codes, (only, other), (*labels.spellings, (other,)))


def encoded(cells: pa.Array) -> pa.DictionaryArray:
    if pa.types.is_dictionary(cells.type):
        return cells
    return (as_text(cells) if pa.types.is_nested(cells.type) else cells).dictionary_encode()


def parse_labels(cells: pa.Array) -> Labels:
    cells = encoded(cells)
    written = as_text(cells.dictionary).to_pylist()
    indices = cells.indices.cast(pa.int32())
    if indices.null_count:
        indices = indices.fill_null(len(written))
    uses = np.bincount(indices.to_numpy(), minlength=len(written) + 1)

    groups: dict[str, list[int]] = {}
    for index in sorted(range(len(written)), key=lambda i: (-uses[i], written[i])):
        if uses[index] and (label := key(written[index])) not in GAPS:
            groups.setdefault(label, []).append(index)
    meant = [label for label in groups if label not in MAYBE_GAPS]
    if _numbers_or_answers(meant):
        groups = {label: groups[label] for label in meant}
        if len(groups) > 2 and all(truth(label) is not None for label in groups):
            answers: dict[str, list[int]] = {}
            for label, members in groups.items():
                answers.setdefault(str(truth(label)), []).extend(members)
            groups = answers

    classes = sorted(groups.values(), key=lambda members: order(tidy(written[members[0]])))
    table = np.full(len(written) + 1, -1, np.int32)
    for code, members in enumerate(classes):
        table[members] = code
    return Labels(
        table[indices.to_numpy()],
        tuple(tidy(written[members[0]]) for members in classes),
        tuple(_spellings(cells.dictionary, written, members) for members in classes),
    )


def _spellings(cells: pa.Array, written: list[str], members: list[int]) -> tuple[str, ...]:
    """Trimmed, and then with any tab or no-break space around it, which SQL's TRIM would leave."""
    trimmed = [written[index] for index in members]
    raw = (cells[index].as_py() for index in members)
    padded = [cell for cell in raw if isinstance(cell, str) and cell.strip(" ") != cell.strip()]
    return (*trimmed, *padded)


def _numbers_or_answers(keys: Iterable[str]) -> bool:
    """Among numbers, or beside both a yes and a no, NA is a gap and not a class."""
    keys = list(keys)
    answers = {truth(label) for label in keys}
    return answers == {True, False} or all(number_of(label) is not None for label in keys)
