"""What a notebook does: frames in; a report, figures, a rule and the app out."""

import doctest
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics

import metrics_core as mc
from tests.support import DATA, FRAUD, FRAUD_COSTS

FRAMES = {
    "polars": pl.from_arrow,
    "arrow": lambda table: table,
    "stream": lambda table: table.to_reader(),
    "pandas on arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
}


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_version(cli, capsys):
    with pytest.raises(SystemExit) as ended:
        cli("--version")
    assert (ended.value.code, capsys.readouterr().out) == (0, f"threshold-desk {mc.__version__}\n")
    assert re.fullmatch(r"\d+\.\d+\.\d+", mc.__version__)


@pytest.mark.parametrize("name", mc.__all__)
def test_each_public_name_has_an_example(name):
    """pytest runs them, as it does every example in metrics_core."""
    assert any(e.want for e in doctest.DocTestParser().get_examples(getattr(mc, name).__doc__))


@pytest.mark.parametrize("kind", FRAMES)
@pytest.mark.parametrize("lists", [pa.list_(pa.float64()), pa.list_(pa.float64(), 2), None])
def test_frames_load_and_a_rule_applies_to_a_new_one(kind, lists):
    rng = np.random.default_rng(0)
    p = rng.random(400)
    y = (rng.random(400) < p).astype(int)
    column = pa.array(np.c_[1 - p, p].tolist(), lists) if lists else pa.array(p)
    table = pa.table({"label": y, "probability": column})
    scenario = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 3)])
    report = mc.evaluate(mc.load(FRAMES[kind](table)), scenario)
    assert report.model.roc_auc == pytest.approx(metrics.roc_auc_score(y, p))
    choices = report.best.policy.apply(FRAMES[kind](table.drop(["label"]).slice(100)))
    assert list(map(bool, choices)) == list(p[100:] >= report.best.threshold)


def test_a_report_shows_itself_and_users_text_stays_text():
    frame = pd.read_csv(FRAUD).assign(shop=lambda rows: np.where(rows.index % 2, "<i>a", "b"))
    scenario = mc.Scenario(FRAUD_COSTS, words=mc.Words(case="<script>x"))
    report = mc.evaluate(mc.load(frame, amount="amount", segment="shop"), scenario)
    page = Page(report._repr_html_())
    assert "2,797 <script>xes" in page.text
    assert "<i>a" in page.text
    assert "table" in page.tags
    assert not page.tags & {"script", "i", "style"}
    assert "2,797" in report.tables()["The choices, on this file"].to_numpy()
    line = report.figures()["ROC"].data[0]
    area = metrics.roc_auc_score(frame.is_fraud, frame.score)
    assert metrics.auc(line.x, line.y) == pytest.approx(area, abs=1e-3)


@pytest.mark.parametrize(
    ("file", "figure"),
    [
        ("demand.csv", "Predicted against actual"),
        ("released/classes.csv", "Confusion matrix"),
        ("awkward/one_class.csv", "Confusion matrix: default 0.5"),
    ],
)
def test_every_task_gives_figures_and_tables(file, figure):
    report = mc.evaluate(mc.load(DATA / file))
    assert report.figures()[figure].data
    assert report.tables()["The model"].columns[0] == "Measure"
    assert "The model" in Page(report._repr_html_()).text


def test_serve_raises_bad_input_in_the_cell():
    with pytest.raises(mc.InputError, match="risk"):
        mc.serve(pd.DataFrame({"actual": [1, 0], "score": [0.9, 0.1]}), score="risk")
