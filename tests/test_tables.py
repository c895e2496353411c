"""Bands, KS, Gini and net benefit, against the jobs' worked figures, SciPy and plain counting."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import metrics_core as mc
from metrics_core.analysis.metrics import METRICS
from metrics_core.present.class_scores import scores_of
from metrics_core.present.exports.bands import bands_csv
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.workbook import workbook
from metrics_core.present.figures import separation
from metrics_core.present.text import as_text
from metrics_core.present.words import bands, measures
from tests.support import REAL
from tests.test_jobs import JOBS, job


def of(y, score, scenario=None, **read):
    columns = {role: read.pop(role) for role in ("count", "weight") if role in read}
    frame = pd.DataFrame({"y": y, "s": score, **columns})
    rows = mc.load(frame, actual="y", score="s", positive="1", **{c: c for c in columns}, **read)
    return mc.evaluate(rows, scenario or mc.Scenario())


def test_the_jobs_figures():
    data = job("lending").to_dict()
    assert data["ranking"]["ks"] == approx(0.440686, abs=1e-6)
    assert data["ranking"]["gini"] == approx(0.587172, abs=1e-6)
    assert data["net_benefit"] is None
    assert sum(band["cases"] for band in data["bands"]) == 20_000
    assert data["bands"][0]["rate"] > data["bands"][-1]["rate"]
    top = job("retention").to_dict()["bands"][0]
    assert (top["cases"], top["positives"], top["rate"]) == (2000, 905, 0.4525)
    assert (top["lift"], top["cumulative_recall"]) == approx((3.467, 905 / 2610), abs=5e-4)
    assert top["rate_interval"] == approx(stats.binomtest(905, 2000).proportion_ci(method="wilson"))


@pytest.mark.skipif(not REAL.exists(), reason="../shared/real is absent")
def test_net_benefit_is_that_of_dcurves():
    rows = mc.load(REAL / "dcurves_binary.csv", actual="cancer", score="cancerpredmarker")
    curve = {b["threshold"]: b for b in mc.evaluate(rows).to_dict()["net_benefit"]}
    assert list(curve) == [n / 100 for n in range(1, 100)]
    found = [curve[t][key] for key in ("model", "all") for t in (0.05, 0.1, 0.2, 0.35)]
    expected = [0.105544, 0.087407, 0.067333, 0.050154, 0.094737, 0.044444, -0.075, -0.323077]
    assert found == approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_tied_counted_and_mirrored_scores_agree_with_plain_counting(seed):
    rng, lower = np.random.default_rng(seed), seed % 2 == 1
    size = int(rng.integers(12, 200))
    y = np.r_[0, 1, rng.integers(2, size=size - 2)]
    hundredths = np.clip(rng.normal(50 + (seed - 4) * 3 * y, 20), 0, 100).round(-(seed % 3 == 0))
    times = rng.integers(1, 4, size)
    score = (100 - hundredths if lower else hundredths) / 100
    report = of(y, score, count=times, lower_is_positive=lower)
    y, p = np.repeat(y, times) == 1, np.repeat(hundredths, times)
    assert report.model.ks == approx(stats.ks_2samp(p[y], p[~y]).statistic)
    sizes = [0, *((p >= cut).sum() for cut in np.unique(p)[::-1])]
    ends = {min(sizes, key=lambda n: abs(10 * n - k * len(p))) for k in range(1, 11)} - {0}
    assert np.cumsum([band.cases for band in report.model.bands]).tolist() == sorted(ends)
    caught = np.cumsum(y[np.argsort(-p)])[np.array(sorted(ends)) - 1]
    assert np.cumsum([band.positives for band in report.model.bands]).tolist() == caught.tolist()
    for t, benefit in enumerate(report.model.net_benefit, 1):
        tp, fp = (y & (p >= t)).mean(), (~y & (p >= t)).mean()
        assert benefit.model == approx(tp - fp * t / (100 - t))
    assert [shares.sum() for _, shares in scores_of(report, None).classes] == approx([1, 1])


def test_a_production_rate_reweights_the_tenths():
    y, score = np.r_[[1] * 100, [0] * 100], np.arange(200, 0, -1) / 200
    top, second, *_ = of(y, score, mc.Scenario(volume=1000, prevalence=0.1)).model.bands
    assert (top.cases, top.positives, top.lift, second.positives) == approx((100, 100, 10, 0))


def test_own_cuts_on_a_scorecard():
    report, frame = job("lending"), pd.read_csv(JOBS / "lending.csv")
    rows = bands.rows(report, bands.typed_cuts("650, 617; 100"))
    picked = bands.chosen(report, ["cases", "positives", "npv", "cost"])
    grid = bands.table(rows, picked)
    assert grid.head == ["Score", "Applications", "Bad loans", "NPV", "Profit"]
    middle = frame[frame.scorecard.between(618, 650)]
    assert [row[:3] for row in grid.rows] == [
        ["100 and under", "0", "0"],
        ["Over 100 to 617 (recommended)", "5,601", "1,148"],
        ["Over 617 to 650", f"{len(middle):,}", f"{middle.bad.sum():,}"],
        ["Over 650", f"{(frame.scorecard > 650).sum():,}", f"{531 - middle.bad.sum()}"],
    ]
    saved = pd.read_csv(io.BytesIO(bands_csv(report, rows, picked)))
    assert saved["Profit"][1] == approx(5_526_818.25)
    assert saved["NPV, 95% low"][1] < saved["NPV"][1] == approx(1 - 531 / 14_399)


@pytest.mark.parametrize("typed", ["0.1,0.2", "half", " ".join(map(str, range(51)))])
def test_cuts_that_cannot_be_read_are_refused(typed):
    with pytest.raises(mc.InputError, match="Cuts: "):
        bands.typed_cuts(typed)


def test_each_job_has_its_own_measures_and_names():
    y, score = [1, 0, 1, 0, 0], [0.9, 0.6, 0.4, 0.2, 0.1]
    clinic, plain = of(y, score, mc.Scenario(job="screening")), of(y, score)
    shown = [measures.of_point(k, clinic.current, clinic) for k in measures.keys_for(clinic)]
    assert [m.name for m in shown] == ["Sensitivity", "Specificity", "PPV", "NPV", "LR+", "LR−"]
    assert [m.value for m in shown] == ["50%", "67%", "50%", "66.7%", "1.50", "0.75"]
    titles = " ".join(column.title for column in bands.columns(plain).values())
    assert "Recall (sensitivity" in titles and "Precision (PPV" in titles
    baselines = {key: measures.of_point(key, plain.current, plain).baseline for key in METRICS}
    assert baselines["npv"] == "flagging at random: 60%"
    assert baselines["accuracy"] == "always the commoner answer: 60%"
    assert (baselines["lift"], baselines["mcc"]) == ("guessing: 1", "guessing: 0")
    assert measures.headline_measures(job("retention"))[0].name == "Lift"


def test_the_exports_hold_the_tables():
    report = job("retention")
    for text in (offline_report(report, exact=True), as_text(report)):
        assert "3.47" in text and "Gini" in text and "10% of customers and 35% of leavers" in text
    assert "Decision curve" in offline_report(report, exact=True)
    book = openpyxl.load_workbook(io.BytesIO(workbook(report, exact=True)))
    assert [cell.value for cell in book["Bands"][7][1:4]] == [2000, 905, 0.4525]
    assert book["Bands"]["B3"].value == approx(report.model.ks)
    assert sum(cell.value for cell in book["Scores"]["B"][3:]) == approx(1)
    assert book["Net benefit"]["C4"].value == approx(0.1305 - 0.8695 / 99)


@pytest.mark.parametrize(
    ("y", "score"),
    [
        ([1, 0], [0.5, 0.5]),
        ([1, 0, 0], [0, 0, 0]),
        ([1, 0, 1, 0], [1, 0, 1, 1e-300]),
        ([1, 0, 1, 0], [1e30, -1e30, 5, 3]),
        ([1, 0, 1, 0], [-1.5, -2, -7, -9]),
        ([1, 1, 1], [0.2, 0.5, 0.9]),
    ],
)
def test_odd_scores_still_give_every_table(y, score):
    report = of(y, score)
    json.dumps(report.to_dict(), allow_nan=False)
    assert sum(band.cases for band in report.model.bands) == len(y)
    rows = bands.rows(report, bands.suggested_cuts(report))
    assert "nan" not in str(bands.table(rows, bands.columns(report), ranges=True))
    assert " nan" not in offline_report(report) and workbook(report)
    if report.sweep.has_both_classes:
        assert separation.class_scores(report, report.current).data


def test_crowded_probabilities_are_spread_out_and_a_scorecard_is_not():
    payments, lending = job("payments"), job("lending")
    shown = scores_of(payments, payments.best)
    assert shown.is_log and shown.top < 0.2
    assert [name for name, _ in shown.cuts] == ["Review at 0.0925", "Decline at 0.1507"]
    assert set(np.diff(scores_of(lending, None).edges)) == {10}
