"""A ticket router's output in each shape that automation reads, with the right answers."""

import json
import re

import numpy as np
import pandas as pd

CLASSES = ("billing", "sales", "technical", "urgent")
FORBIDDEN = re.compile(r"false.alarm|caught|\bcatch|flag", re.IGNORECASE)


def routed(seed, size=400, slip=0.0):
    """Probabilities are hundredths, so many tie. With `slip`, some actual classes are redrawn."""
    rng = np.random.default_rng(seed)
    parts = np.array([rng.multinomial(100, p) for p in rng.dirichlet([0.15] * 4, size)])
    actual = np.array([rng.choice(4, p=row / 100) for row in parts])
    actual = np.where(rng.random(size) < slip, rng.integers(0, 4, size), actual)
    frame = pd.DataFrame(parts / 100, columns=[f"prob_{label}" for label in CLASSES])
    names = np.array(CLASSES)
    return frame.assign(actual=names[actual], said=names[parts.argmax(1)], top=parts.max(1) / 100)


def cheapest(confidence, referral, each, most=np.inf):
    """Who is referred, and the cost, trying every threshold. `each` is an automated case's cost."""
    masks = [confidence <= cut for cut in [-np.inf, *np.unique(confidence)]]
    costs = {n: referral * m.sum() + each[~m].sum() for n, m in enumerate(masks) if m.sum() <= most}
    best = min(costs, key=costs.get)
    return masks[best], costs[best]


def _with(frame, table, **options):
    """The table, the keywords of `load`, each confidence, and whether each answer is wrong."""
    wrong = (frame.actual != frame.said).to_numpy()
    return pd.DataFrame(table), options or {"task": "automate"}, frame.top.to_numpy(), wrong


def _chances(frame):
    return frame.filter(like="prob_")


def _of_two(frame):
    """Billing or sales, against the rest."""
    hundredths = ((frame.prob_billing + frame.prob_sales) * 100).round()
    return pd.DataFrame(
        {
            "actual": frame.actual.isin(CLASSES[:2]).astype(int),
            "said": (hundredths > 50).astype(int),
            "p": hundredths / 100,
            "top": np.maximum(hundredths, 100 - hundredths) / 100,
        }
    )


def _confidence(f):
    return _with(f, {"actual": f.actual, "predicted": f.said, "confidence": f.top})


def _graded(f):
    table, _, *rest = _with(f, {"correct": f.actual == f.said, "confidence": f.top})
    return table, {}, *rest


def _named(f):
    table = {
        "correct": np.where(f.actual == f.said, "pass", "fail"),
        "how_sure": (f.top * 100).round(),
    }
    return _with(f, table, correct="correct", confidence="how_sure", score_is="percent")


def _objects(f):
    rows = _chances(f).to_numpy().tolist()
    cells = [json.dumps(dict(zip(CLASSES, row, strict=True))) for row in rows]
    return _with(f, {"actual": f.actual, "probs": cells})


def _one_probability(frame):
    f = _of_two(frame)
    return _with(f, {"actual": f.actual, "probability": f.p})


SHAPES = {
    "confidence": _confidence,
    "graded": _graded,
    "named, in percent": _named,
    "probabilities": lambda f: _with(f, _chances(f).assign(actual=f.actual)),
    "probabilities and a class": lambda f: _with(
        f, _chances(f).assign(actual=f.actual, predicted=f.said)
    ),
    "JSON objects": _objects,
    "one probability": _one_probability,
    "two classes and a confidence": lambda f: _confidence(_of_two(f)),
}
