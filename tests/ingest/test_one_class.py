"""One class against the rest, from a saved project."""

import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc
from metrics_core.ingest import with_roles
from metrics_core.store import Store

RNG = np.random.default_rng(0)
NAMES = np.array(["bug", "fee", "sale"])
TRUTH = RNG.integers(0, 3, 150)
ODDS = np.exp(RNG.normal(size=(150, 3)) + np.eye(3)[TRUTH])
CHANCES = (ODDS / ODDS.sum(axis=1, keepdims=True)).round(4)
SAID, OTHER = NAMES[CHANCES.argmax(axis=1)], RNG.choice(NAMES, 150)
EACH = {f"prob_{name}": CHANCES[:, code] for code, name in enumerate(NAMES)}
FILES = {
    "probabilities": (EACH, {}),
    "and a class": (EACH | {"predicted": SAID}, {}),
    "a class with a cut": (
        EACH | {"predicted": np.where(CHANCES[:, 1] >= 0.2, "fee", OTHER[0])},
        {},
    ),
    "percentages": ({name: (100 * p).round(2) for name, p in EACH.items()}, {}),
    "percent signs": ({name: [f"{v:.2%}" for v in p] for name, p in EACH.items()}, {}),
    "a list": ({"probability": [str(row) for row in CHANCES.tolist()]}, {}),
    "classes": ({"a": np.char.upper(SAID), "b": OTHER}, {"predicted": ["a", "b"]}),
    "unsure": ({"predicted": np.where(CHANCES.max(axis=1) < 0.45, "unsure", SAID)}, {}),
    "sizes": (EACH | {"amount": ODDS[:, 0], "n": TRUTH + 1}, {"count": "n", "keep": "amount"}),
}


@pytest.mark.parametrize(("columns", "options"), FILES.values(), ids=FILES)
def test_a_reopened_project_gives_what_the_file_does(home, tmp_path, columns, options):
    content = pd.DataFrame({"actual": NAMES[TRUTH], **columns}).to_csv(index=False).encode()
    several = mc.load(content, **options)
    project = Store(home).create("Tickets", several, mc.Scenario())
    reopened = Store(shutil.copytree(home, tmp_path / "copy")).predictions(project)
    one = with_roles(reopened, task="binary", positive="fee")
    scenario = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 3)])

    def figures(predictions):
        whole = mc.evaluate(predictions, scenario).to_dict()
        del whole["data"]["notes"], whole["data"]["warnings"], whole["findings"]
        return whole, predictions.cut, [model.origin for model in predictions.models]

    from_file = mc.load(content, **several.options | {"task": "binary", "positive": "fee"})
    assert figures(one) == figures(from_file) == figures(mc.load(content, **one.options))
    if one.model.kind == "score":
        area = roc_auc_score(TRUTH == 1, CHANCES[:, 1], sample_weight=columns.get("n"))
        assert mc.evaluate(one).model.roc_auc == pytest.approx(area)
