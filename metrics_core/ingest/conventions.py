"""How tools and people name prediction columns. A name only nominates; values confirm."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Role = Literal["actual", "predicted", "score", "confidence", "amount", "count", "weight", "id"]

_PREDICTED = (
    "pred|preds|predict|predicted|predictions?|predicao|prediccion|predicho|predit|predite"
    "|previsto|previsione|vorhersage|prognose|voorspelling|forecasts?|fcst|yhat|hat|ypred|fitted"
    "|estimated?|assigned|scored|прогноз|предсказание|予測|预测|予測値|预测值"
)
_PROBABILITY = (
    "p|pr|probs?|probas?|probability|probabilities|eventprobability|yprob|phat|propensity"
    "|likelihood|wahrscheinlichkeit|probabilite|probabilidad|probabilidade|probabilita|kans"
    "|вероятность|確率|概率"
)
_SCORE = (
    "scores?|yscore|logits?|log odds|confidence|conf|decision function|decision value|puntuacion"
    "|punteggio|pontuacao|оценка|балл|скор|スコア|得分|分数"
)
_TRUE = (
    "actuals?|truth|true|ytrue|groundtruth|gt|obs|observed|gold|real|reel|reelle|reale|ist"
    "|tatsachlich|werkelijk|факт|实际|实际值|真实|真实值|実績|正解|実際"
)
_TARGET = (
    "targets?|labels?|outcome|class|response|klasse|classe|clase|ziel|cible|objetivo|etiqueta"
    "|ergebnis|resultat|resultado|метка|класс|ラベル|标签"
)
_EVENT = (
    "fraud|fraudulent|fraude|betrug|churn|churned|default|defaulted|spam|survived|exited|attrition"
    "|converted|clicked|diagnosis|disease|cancer|malignant|anomaly|bad|event|readmitted|died"
)


def _has(words: str) -> str:
    return rf"(?:.* )?(?:{words})(?: .*)?"


# For each role, patterns on `words(name)`, the most telling first.
NAMES: dict[Role, tuple[str, ...]] = {
    "actual": (
        rf"(?:y |ground )?(?:{_TRUE})(?: (?:{_TARGET}|y|values?))?|y (?:test|val|valid)",
        _has("actuals?|truth|observed") + "|true .*|.* true",
        r"targets?|labels?|outcome|y",
        rf"{_TARGET}",
        rf"(?:(?:is|has|was|did) ?)?(?:{_EVENT})(?: flag| label| ind| status| yn)?",
        _has(f"{_TARGET}|{_TRUE}"),
    ),
    "predicted": (
        rf"(?:y )?(?:{_PREDICTED})(?: (?:{_TARGET}|y|values?))?",
        _has(_PREDICTED) + "|em classification",
        r"(?:model )?(?:decision|output|flagged)|i .+|[pq] 50|median|guess",
    ),
    "score": (
        rf"(?:(?:y|em|{_PREDICTED}) )?(?:{_PROBABILITY})(?: 1| pos| positive| score)?",
        rf"(?:(?:y|model|{_PREDICTED}) )?(?:{_SCORE})",
        _has(_PROBABILITY.removeprefix("p|pr|")) + r"|p (?!(?:value|\d\d)$).+|pd",
        _has(_PREDICTED),
        _has(_SCORE),
        _has("risk|margin|decile|percentile|rank|output|model"),
    ),
    # PyCaret, Weka and SAS give the confidence in whichever class they predict.
    "confidence": (r"prediction score|prediction|em probability|" + _has("confidence|conf"),),
    "amount": (r"(?:(?:transaction|txn|tx|payment) )?(?:amount|amt)(?: usd| eur| gbp)?|betrag",),
    "count": (r"n|count|counts|cnt|freq|frequency|cases|n cases|n rows|count 1|count star",),
    "weight": (r"(?:(?:case|sample|sampling|survey) )?(?:weights?|wt)",),
    "id": (r"|(?:.* )?(?:id|uuid|key)|index|idx|unnamed \d+|index level \d+|row|instance|inst",),
}

# Columns that say which other column is the actual, with the role they play for it.
TARGET_FORMS = (
    rf"(?:{_PREDICTED}) (.+?)(?: probs)?",  # KNIME, BigQuery ML, RapidMiner
    rf"(.+) (?:{_PREDICTED})",  # DataRobot
    r"i (.+)",  # SAS
)

_QUANTITY = re.compile(
    _has("demand|forecasts?|fcst|sales|sold|units|qty|quantity|orders|volume|visits|count|usage")
)
_MONEY = re.compile(
    _has("amount|amt|value|price|revenue|balance|exposure|premium|spend|charges|ltv|clv|mrr|arr")
)
_DETAIL = re.compile(_has("reasons?|cause|comments?|notes?|description|channel|currency"))
_TALLY = re.compile(
    r"(?:(?:n|num|no of|number of|total) )?(?:non ?)?"
    r"(?:bads?|goods?|events|positives|negatives|defaults|frauds|responders|churners)(?: count)?"
)
_SIGNS_OF_OUTPUT = re.compile(_has(f"{_PREDICTED}|{_SCORE}|{_PROBABILITY}"))
_SIGNS_OF_PROBABILITY = re.compile(_has(f"{_PROBABILITY}|confidence|percent|pct"))
_FILLER = re.compile(
    rf"\b(?:{_PREDICTED}|{_PROBABILITY}|{_SCORE}|{_TARGET}|y|for|of|is|em|risk)\b",
)
_PATTERNS = {role: [re.compile(form) for form in forms] for role, forms in NAMES.items()}


@lru_cache(maxsize=2**15)
def spaced(name: str) -> str:
    """Lower case without accents, with a space wherever a word ends."""
    text = "".join(
        c for c in unicodedata.normalize("NFKD", name[:200]) if not "\u0300" <= c < "\u0370"
    )
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|[_.]", " ", text)
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def words(name: str) -> str:
    return " ".join(re.findall(r"\w+", spaced(name)))


@lru_cache(maxsize=2**16)
def rank(name: str, role: Role) -> int | None:
    """How well a name suits a role: 0 is best, None is not at all."""
    text = words(name)
    if role == "actual" and is_output(name):
        return None
    return next((i for i, form in enumerate(_PATTERNS[role]) if form.fullmatch(text)), None)


def ranked(names: Iterable[str], role: Role) -> list[str]:
    ranks = {name: place for name in names if (place := rank(name, role)) is not None}
    return sorted(ranks, key=lambda name: ranks[name])


def is_output(name: str) -> bool:
    return _SIGNS_OF_OUTPUT.fullmatch(words(name)) is not None


def says_probability(name: str) -> bool:
    return "%" in name or _SIGNS_OF_PROBABILITY.fullmatch(words(name)) is not None


def says_quantity(name: str) -> bool:
    return _QUANTITY.fullmatch(words(name)) is not None


def says_money(name: str) -> bool:
    return _MONEY.fullmatch(words(name)) is not None and not is_output(name)


def says_detail(name: str) -> bool:
    return _DETAIL.fullmatch(words(name)) is not None


def says_tally(name: str) -> bool:
    return _TALLY.fullmatch(words(name)) is not None


def stem(name: str) -> str:
    """What is left of a name without the words for a prediction: Prob_RF and Pred_RF give rf."""
    return " ".join(_FILLER.sub(" ", words(name)).split())


def targets_named(names: Iterable[str]) -> set[str]:
    """The words of the columns that these names claim to predict."""
    matches = (re.fullmatch(form, words(name)) for name in names for form in TARGET_FORMS)
    return {match[1] for match in matches if match}


def is_known(name: str) -> bool:
    """Whether a cell reads like the heading of an outcome or a prediction."""
    text = words(name)
    is_also_label = text in ("y", "p", "true", "real")
    return (
        not is_also_label
        and len(text) < 30
        and (is_output(name) or rank(name, "actual") in (0, 1, 2, 3) or text.startswith("is "))
    )


def roles_named(names: Iterable[str]) -> int:
    """How many of an outcome and a prediction these names offer."""
    names = [name for name in names if len(name) < 60]
    return bool(ranked(names, "actual")) + any(map(is_output, names))
