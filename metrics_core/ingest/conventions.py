"""How tools and people name prediction columns. Callers check a match against the values."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Role = Literal["actual", "predicted", "score", "confidence", "amount", "count", "weight", "id"]

_PREDICTED = (
    "pred|preds|predict|predicted|predictions?|predicao|prediccion|predicho|predit|predite"
    "|previsto|previsione|vorhersage|prognose|voorspelling|forecasts?|forecasted|fcst|yhat|hat|ypred|fitted"
    "|projected|estimated?|assigned|scored|прогноз|предсказание|(?:予測|预测|예측)\\w{0,3}"
)
_PROBABILITY = (
    "p|pr|probs?|probas?|probability|probabilities|eventprobability|yprob|phat|propensity"
    "|likelihood|wahrscheinlichkeit|probabilite|probabilidad|probabilidade|probabilita|kans"
    "|вероятность|\\w{0,3}(?:確率|概率|확률)"
)
_SCORE = (
    "scores?|yscore|logits?|log odds|confidence|conf|decision function|decision value|puntuacion"
    "|punteggio|pontuacao|оценка|балл|скор|スコア|得分|分数"
)
_TRUE = (
    "actuals?|truth|true|ytrue|groundtruth|gt|obs|observed|gold|real|reel|reelle|reale|ist"
    "|tatsachlich|werkelijk|факт|(?:实际|真实|実績|正解|実際|실제)\\w{0,3}"
)
_TARGET = (
    "targets?|labels?|outcome|class|response|klasse|classe|clase|ziel|cible|objetivo|etiqueta"
    "|ergebnis|resultat|resultado|метка|класс|ラベル|标签"
)
_EVENT = (
    "fraud|fraudulent|fraude|betrug|churn|churned|default|defaulted|spam|survived|exited|attrition"
    "|converted|clicked|diagnosis|disease|cancer|malignant|anomaly|bad|event|readmitted|died"
)


_KEY = r"(?!(?:(?:.* )?(?:label|class)|pred|predicted .*) id$)(?:.* )?(?:id|uuid|key)"
_ROW = r"index|idx|row(?: ?(?:index|ids?|number))?|instance|inst"
_TRAINING = "train|training|trainset|trn|in sample|insample|entrenamiento|treino|apprentissage"
_HELD_OUT = "test|testing|valid|validation|validate|val|dev|eval|holdout|hold out|oot|oos|oof"
_HELD_OUT += "|testset|out of \\w+|prueba|teste"
_ALGORITHM = (
    "rf|lr|dt|nb|svm|svc|knn|gbm|glm|glmnet|mlp|xgb|xgboost|lgbm?|light ?gbm|cat ?boost|ada ?boost"
    "|random ?forest|decision tree|logistic|logreg|naive bayes|gradient boosting|lasso|ridge"
    "|arima|prophet|lstm|cnn|bert|res ?net|xgbclassifier|lgbmclassifier"
)


def _has(words: str) -> str:
    return rf"(?:.* )?(?:{words})(?: .*)?"


def _edge(words: str, others: int) -> str:
    """A short name that starts or ends with one of the words. Inside a name they say nothing."""
    first = rf"(?:{words})(?: \S+){{1,{others}}}"
    return rf"{first}|(?:\S+ ){{1,{others}}}(?:{words})(?: (?:{_TARGET}|values?))?"


# For each role, patterns on `words(name)`, the most telling first.
NAMES: dict[Role, tuple[str, ...]] = {
    "actual": (
        rf"(?:y |ground )?(?:{_TRUE})(?: (?:{_TARGET}|y|values?))?|y (?:test|val|valid)",
        _edge("actuals?|truth|observed|true", 3),
        r"targets?|labels?|outcome|y",
        rf"{_TARGET}",
        rf"(?:(?:is|has|was|did) ?)?(?:{_EVENT})(?: flag| label| ind| status| yn)?",
        _edge(_TARGET, 3) + "|" + _edge(_TRUE, 1),
    ),
    "predicted": (
        rf"(?:y )?(?:{_PREDICTED})(?: (?:{_TARGET}|y|values?))?",
        _has(_PREDICTED) + "|em classification",
        r"(?:model )?(?:decision|output|flagged)|i .+|[pq] 50|(?:q )?0 5|median|guess|est"
        r"|(?:model|llm) (?:answer|label|class)|top 1(?: label| class)?|most likely .+",
    ),
    "score": (
        rf"(?:(?:y|em|{_PREDICTED}) )?(?:{_PROBABILITY})(?: 1| pos| positive| score)?",
        rf"(?:(?:y|model|{_PREDICTED}) )?(?:{_SCORE})|distribution",
        _has(_PROBABILITY.removeprefix("p|pr|")) + r"|p (?!(?:value|\d\d)$).+|pd",
        _has(_PREDICTED),
        _has(_SCORE),
        _has("risk|margin|decile|percentile|rank|output|model"),
    ),
    # PyCaret, Weka and SAS give the confidence in whichever class they predict.
    "confidence": (r"prediction score|prediction|em probability|" + _has("confidence|conf"),),
    "amount": (r"(?:(?:transaction|txn|tx|payment) )?(?:amount|amt)(?: usd| eur| gbp)?|betrag",),
    "count": (r"n|count|counts|cnt|freq|frequency|cases|n cases|n rows|count 1|count star",),
    "weight": (r"(?:sample|sampling|survey) (?:weights?|wt)", r"(?:case )?(?:weights?|wt)"),
    "id": (rf"|{_KEY}|{_ROW}|unnamed \d+|index level \d+",),
}

# What else a name can say, as patterns on `words(name)`.
SIGNS = {
    "output": _has(f"{_PREDICTED}|{_SCORE}|{_PROBABILITY}"),
    "probability": _has(f"{_PROBABILITY}|confidence|percent|pct"),
    "confidence": _has("confidence|conf|certainty|log ?probs?"),
    "grade": r"(?:(?:answer|prediction|model) )?(?:(?:is|was) )?(?:correct|right|correctness)"
    r"|exact match",
    "logit": _has("logits?|raw|log odds|margin|log ?prob[as]?"),
    "class list": r"(?:.* )?(?:classes|labels|display names|class names)",
    "bound": _has("lower|upper|lo|hi|low|high|std|se|error|residual"),
    # Written by the tool that scored the cases, beside its predictions.
    "by-product": r"(?:explanation|shap) .*|threshold|positive class"
    r"|(?:is )?correct|(?:std )?resid(?:uals?)?|log loss|hat|cooksd",
    "quantity": _has(
        "demand|forecasts?|fcst|sales|sold|units|qty|quantity|orders|volume|visits|count|usage"
    ),
    "money": _has(
        "amount|amt|value|price|revenue|balance|exposure|premium|spend|charges|ltv|clv|mrr|arr"
    ),
    "detail": _has("reasons?|cause|comments?|notes?|description|channel|currency"),
    "tally": r"(?:(?:n|num|no of|number of|total) )?(?:non ?)?"
    r"(?:bads?|goods?|events|positives|negatives|defaults|frauds|responders|churners)(?: count)?",
    "key": _KEY,
    "row": rf"{_ROW}|unnamed \d+|",
    "model": r"(?:ml )?(?:models?|algorithm|algo|classifier|clf|estimator|learner|regressor"
    r"|wflow|checkpoint|config)(?: (?:name|id|type|version))?",
    "algorithm": _has(_ALGORITHM),
    "run": _has(
        "epochs?|seed|run|repeats?|repetition|iteration|iter|trial|ckpt|checkpoint|version"
        "|(?:global|train|training) steps?"
    ),
    "sex": _has("sex|gender|male|female"),
    "maker": "make|brand|manufacturer|maker",
    "outcome": r"(?:task|target|outcome|endpoint|variable|label|response)(?: (?:name|variable))?",
    "fold": _has("k?folds?|resample|cv") + r"|id \d",
    "time": _has(
        "date|time|timestamp|datetime|ds|dt|day|week|month|quarter|year|hour|period|visit|wave|snapshot|step"
    ),
    "case date": r"(?:(?:event|transaction|txn|order|payment|application|snapshot|obs|report"
    r"|created|as of) )?(?:date|datum|fecha|data|day|week|month|period|time|timestamp|date ?time"
    r"|ds|dt|ts)|created(?: at| on)?|yyyymm(?:dd)?",
    # Dates of a person or an account, or of what happened later.
    "other date": _has(
        r"\w*birth\w*|dob|born|sign ?up|joined|join|registered|registration|since|hired?|first|last"
        r"|expir\w+|due|maturity|end|closed?|resolved|updated|modified|death|churn|cancel\w*"
        r"|version|release|build"
    ),
    "member": r"(?:customer|cust|client|patient|subject|participant|person|user|member|household"
    r"|account|borrower|student|employee|merchant|kunden?)(?: ?(?:id|no|nr|num|number|key|ref))?"
    r"|(?:(?:customer|client|user) )?e ?mail(?: address)?|user ?name",
    "split": r"(?:data ?|dataobs )?(?:split|partition|subset|set|sample|role|phase)|.* split",
    "split flag": rf"(?:is|in|used (?:in|for)) (?:{_TRAINING}|{_HELD_OUT})(?: (?:set|data))?"
    r"|(?:train|training|holdout)(?: ?(?:flag|set))?|test ?(?:flag|set)|part ind|split"
    r"|(?:in|out of) sample",
    "training": rf"(?:\d+ )?(?:{_TRAINING})(?: (?:set|data|sample|\d+))?",
    # These mean training only beside a value that means held out.
    "fitted on": _has(f"{_TRAINING}|tr|fit|development|derivation|analysis"),
    "held out": _has(f"{_HELD_OUT}|te|assessment|predict|forecast|unseen"),
}
# Names that say which other column is the outcome: KNIME, BigQuery ML, DataRobot and SAS.
_PREDICTS = re.compile(rf"(?:{_PREDICTED}) (.+?)(?: probs| scores)?|(.+) (?:{_PREDICTED})|i (.+)")
_SCORES = re.compile(rf"(?:{_PROBABILITY}) (?!value$)(\D.*)|(.+) (?:{_PROBABILITY})")
_FILLER = re.compile(
    rf"\b(?:{_PREDICTED}|{_PROBABILITY}|{_SCORE}|{_TARGET}|y|for|of|is|em|risk)\b",
)
_RUN_TOGETHER = re.compile(
    r"(y)?(true|actual|pred|predicted)?(labels?|class|probs?|proba|probability|score|test)"
)
_SIGNS = {sign: re.compile(form) for sign, form in SIGNS.items()}
_OUTCOME = re.compile(rf"\b(?:{_TRUE}|values?)\b")
_PATTERNS = {role: [re.compile(form) for form in forms] for role, forms in NAMES.items()}


@lru_cache(maxsize=2**15)
def spaced(name: str) -> str:
    """Lower case without accents, with a space wherever a word ends."""
    text = "".join(
        c for c in unicodedata.normalize("NFKD", name[:200]) if not "\u0300" <= c < "\u0370"
    )
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|[_.]", " ", text)
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


@lru_cache(maxsize=2**15)
def words(name: str) -> str:
    found = re.findall(r"\w+", spaced(name))
    parts = ((m.groups() if (m := _RUN_TOGETHER.fullmatch(word)) else [word]) for word in found)
    return " ".join(part for each in parts for part in each if part)


@lru_cache(maxsize=2**16)
def rank(name: str, role: Role) -> int | None:
    """How well a name suits a role: 0 is best, None is not at all."""
    text = words(name)
    if role == "actual" and says(name, "output"):
        return None
    return next((i for i, form in enumerate(_PATTERNS[role]) if form.fullmatch(text)), None)


def ranked(names: Iterable[str], role: Role) -> list[str]:
    ranks = {name: place for name in names if (place := rank(name, role)) is not None}
    return sorted(ranks, key=lambda name: ranks[name])


@lru_cache(maxsize=2**16)
def says(name: str, sign: str) -> bool:
    return bool(_SIGNS[sign].fullmatch(words(name))) or (sign == "probability" and "%" in name)


def stem(name: str) -> str:
    """What is left of a name without the words for a prediction: Prob_RF and Pred_RF give rf."""
    return " ".join(_FILLER.sub(" ", words(name)).split())


@lru_cache(maxsize=2**15)
def subject(name: str) -> str:
    """What a column is about: `true_sag` and `sag_pred` are both about sag."""
    return " ".join(_OUTCOME.sub(" ", stem(name)).split())


def is_about(name: str, outcome: str) -> bool:
    return bool(subject(outcome)) and f" {subject(outcome)} " in f" {subject(name)} "


def is_named_for(model: str, name: str) -> bool:
    """Loosely, as `churn_prob` is for `churned` or `is_churn`."""
    extra = r"^(?:has|was|did|will) | (?:flag|ind|yn)$"
    short, long = sorted((re.sub(extra, "", subject(text)) for text in (model, name)), key=len)
    return len(short) > 2 and long.startswith(short.rstrip("e")) and len(long) - len(short) <= 5


@lru_cache(maxsize=4)
def targets_named(names: tuple[str, ...]) -> list[set[str]]:
    """The words of the columns that these names predict, and of those that they give odds for."""
    matches = ([form.fullmatch(words(name)) for name in names] for form in (_PREDICTS, _SCORES))
    return [{match[match.lastindex or 0] for match in each if match} for each in matches]


def is_known(name: str) -> bool:
    """Whether a cell reads like the heading of an outcome or a prediction."""
    text = words(name)
    is_also_label = text in ("y", "p", "true", "real")
    return (
        not is_also_label
        and len(text) < 30
        and (says(name, "output") or rank(name, "actual") in (0, 1, 2, 3) or text.startswith("is "))
    )


def roles_named(names: Iterable[str]) -> int:
    """How many of an outcome and a prediction these names offer."""
    names = [name for name in names if len(name) < 60]
    return bool(ranked(names, "actual")) + any(says(name, "output") for name in names)
