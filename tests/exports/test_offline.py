import html
import io
import json
import re
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.choose.search import cheapest
from metrics_core.decision.record import make_record
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.record_page import decided
from metrics_core.present.exports.shortlist import close_enough, turning_points
from metrics_core.present.exports.workbook import workbook
from metrics_core.samples import SAMPLES
from tests import support
from tests.support import DATA, FRAUD, FRAUD_COSTS, FRAUD_FLAGS

MARKUP = "</script><img src=x><!--"


def data_of(page):
    return json.loads(re.search(r'<script type="application/json" id="data">(.*?)</', page)[1])


def rows_of(page):
    return json.loads(data_of(page)["rows"])


def words_of(page):
    bare = re.sub(r"<(script|style).*?</\1>|<[^>]+>", " ", page, flags=re.S)
    return " ".join(html.unescape(bare).split())


def test_the_answer_is_there_without_scripts_and_without_jargon(cli):
    done = cli("report", FRAUD, *FRAUD_FLAGS, "--capacity", 400, "--format", "html")
    top, rest = words_of(done.out).split("The evidence")
    assert "399 cases instead of 122 and save about 21,000" in top
    assert not re.search("precision|recall|false positive|AUC", top, re.I)
    assert all(part in rest for part in ("Left alone", "ROC", "Findings", "How sure", "Method"))
    assert "totals are pooled" in done.err
    done = cli("report", FRAUD, *FRAUD_FLAGS, "--exact", "--format", "html")
    assert "amounts, scores and outcomes can be worked out" in done.err
    assert len(rows_of(done.out)) == pd.read_csv(FRAUD).score.nunique() + 1


def job(cli, tmp_path, name, *flags, **changes):
    scenario = json.loads((DATA / "jobs" / f"{name}.json").read_text("utf-8")) | changes
    (path := tmp_path / "scenario.json").write_text(json.dumps(scenario), "utf-8")
    file = DATA / "jobs" / f"{name}.csv"
    done = cli("report", file, *flags, "--scenario", path, "--format", "html")
    assert done.status == 0 and not re.search(r"--[a-z]", words_of(done.out))
    return words_of(done.out), done.err


def test_two_actions_get_a_matrix_of_class_against_choice(cli, tmp_path):
    words, told = job(cli, tmp_path, "payments", "--actual", "is_fraud", "--score", "score")
    matrix = words[words.index("Recommended: decline") :]
    assert "Decline Review Leave alone" in matrix
    cells = re.findall(r"(?:Caught|Missed|False alarm|Left alone) ([\d,]+) ", matrix)[:6]
    assert cells == ["217", "57", "204", "490", "443", "28,589"]
    assert "“A reviewer is right” is 87.5%" in words and "Default 0.5" in words
    assert "exact over all those pairs" in words and "pairs of cuts" in words
    assert "every threshold" not in words and "pooled" in told


def test_a_per_case_rule_is_explained_without_algebra_first(cli, tmp_path):
    flags = ["--actual", "churned", "--score", "weighted_prob"]
    weekly = {"volume": 5000, "period": "week", "budget": 4000}
    words, _ = job(cli, tmp_path, "retention", *flags, rule="per_case", **weekly)
    assert words.index("depends on “customer_value”") < words.index("The formula")
    assert "logistic curve" in words and "A charge on the budget" in words
    assert "The choices, per week" in words and "Totals are for 5,000 customers per week" in words
    assert "per-case rules" in words and "Any threshold from" not in words


def test_no_id_or_other_column_leaves():
    frame = pd.read_csv(FRAUD).assign(key=lambda f: "SECRET" + f.index.astype(str), team="HIDDEN")
    frame.loc[::2, "team"] = "HIDDEN too"
    predictions = mc.load(frame, actual="is_fraud", score="score", id="key", segment="team")
    page = offline_report(mc.evaluate(predictions, mc.Scenario([mc.Cost("fp", 1)])))
    assert not re.search("SECRET|HIDDEN|country_risk|challenger", page)


@pytest.mark.parametrize("classes", [2, 3])
def test_users_text_is_not_markup(classes):
    labels = [MARKUP, "b", "c"][:classes] * 10
    frame = pd.DataFrame({"y": labels, MARKUP: labels[:25] + labels[25:][::-1]})
    scenario = mc.Scenario(words=mc.Words(*[MARKUP] * 5))
    if classes == 2:
        scenario = mc.Scenario([mc.Cost("fp", 1, name=MARKUP)], words=scenario.words)
    page = offline_report(
        mc.evaluate(mc.load(frame, actual="y", predicted=MARKUP), scenario), MARKUP
    )
    assert "<img src=x" not in page
    assert MARKUP in words_of(page)


@pytest.mark.parametrize(
    "path", [*sorted((DATA / "awkward").glob("*.csv")), DATA / "ten_cases.csv"]
)
def test_awkward_files_export_if_they_load(cli, tmp_path, path):
    text = cli("report", path, "--format", "json")
    binary = text.status == 0 and text.json()["task"] == "binary"
    for flags in ([], ["--cost", "fp=1", "--cost", "fn=3"])[: 1 + binary]:
        for form, status in (("html", text.status), ("xlsx", 0 if binary else 2)):
            done = cli("report", path, *flags, "--format", form, "--output", tmp_path / "out")
            assert done.status == status, done.err


@pytest.mark.parametrize("key", ["demand", "tickets"])
def test_other_tasks_have_figures_and_no_sliders(key):
    sample = SAMPLES[key]
    page = offline_report(mc.evaluate(mc.load(sample.content(), **sample.options), sample.scenario))
    assert len(data_of(page)) == page.count("<figcaption>") >= 3
    assert "mountPanel" not in page
    assert len(page.encode()) < 6_000_000


@pytest.mark.parametrize(
    "rate, limits",
    [(0.5, {}), (0.01, {"capacity": 7_777}), (0.3, {"min_precision": 0.8, "min_recall": 0.01})],
)
def test_on_a_million_rows_the_sliders_are_within_a_thousandth(rate, limits):
    rng = np.random.default_rng(3)
    y = rng.random(1_000_000) < rate
    score, amount = rng.normal(y * 2.0), rng.pareto(1.1, len(y))
    page = offline_report(
        support.report(y, score, mc.Scenario(FRAUD_COSTS, sure=False, **limits), amount=amount),
        exact=True,
    )
    assert len(page.encode()) < 6_000_000

    def cells(flagged):
        """Allowed rows of: caught, false alarms, their amounts, and the same for those passed."""
        tp, count = flagged[:, 0], flagged[:, 0] + flagged[:, 1]
        allowed = count <= limits.get("capacity", np.inf)
        allowed &= (tp >= limits.get("min_precision", 0) * count) & (
            tp >= limits.get("min_recall", 0) * y.sum()
        )
        return np.c_[flagged, flagged[-1] - flagged][allowed]

    each = np.c_[y, ~y, y * amount, ~y * amount][np.argsort(-score)]
    every = cells(np.r_[np.zeros((1, 4)), each.cumsum(axis=0)])
    kept = cells(np.array([row[1:] for row in rows_of(page)]))
    for _ in range(40):
        prices = 10 ** rng.uniform(-3, 3, 8) * (rng.random(8) < 0.4)
        least = (every @ prices).min()
        assert least * (1 - 1e-6) - 1e-6 <= (kept @ prices).min() <= least * 1.001 + 1e-6


def test_scores_that_are_long_to_write_still_fit(monkeypatch):
    monkeypatch.setattr("metrics_core.present.exports.sliders._MOST_BYTES", 200_000)
    rng = np.random.default_rng(4)
    y = rng.random(5_000) < 0.5
    page = offline_report(support.report(y, 10 ** -rng.uniform(30, 40, len(y))), exact=True)
    assert len(data_of(page)["rows"]) <= 200_000
    assert "a selection of thresholds" in page


def test_the_shortlist_keeps_its_bound_on_every_column():
    rng = np.random.default_rng(2)
    y, fee = rng.random(40_000) < 0.5, rng.pareto(0.7, 40_000)
    rows = pd.DataFrame({"actual": y, "score": rng.normal(y), "fee": fee})
    scenario = mc.Scenario([mc.Cost("fp", 0, 1, column="fee")], min_specificity=0.2)
    report = mc.evaluate(mc.load(rows, keep=["fee"]), scenario)
    kept = report.sweep.totals(steps := close_enough(report, 0.01))
    assert len(steps) < 4_000
    for miss in np.geomspace(0.1, 1e4, 30):
        prices = prices_of(mc.Scenario([*scenario.costs, mc.Cost("fn", miss)]))
        least = prices.at(cheapest(report.sweep, prices, report.limits))
        assert prices.at(kept)[report.limits.allow(kept)].min() <= least * 1.01


def test_the_cheapest_threshold_is_always_a_turning_point():
    rng = np.random.default_rng(5)
    for _ in range(200):
        y, scores, _ = support.random_problem(rng)
        limits = {"capacity": int(rng.integers(len(y))), "min_precision": rng.choice([0, 0.5])}
        report = support.report(y, scores, mc.Scenario(sure=False, **limits))
        prices = prices_of(
            mc.Scenario([mc.Cost(on, rng.normal()) for on in ("tp", "fp", "fn", "tn")])
        )
        step = cheapest(report.sweep, prices, report.limits)
        assert step is None or report.sweep.step_at(step) in turning_points(report)


def test_a_failed_export_leaves_an_existing_file_alone(cli, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "report").write_text("last week's")
    assert (
        cli("report", DATA / "demand.csv", "--format", "xlsx", "--output", folder / "report").status
        == 2
    )
    monkeypatch.setattr("os.fsync", full)
    for form in ("html", "xlsx"):
        done = cli(
            "report", DATA / "ten_cases.csv", "--format", form, "--output", folder / "report"
        )
        assert (done.status, "No space" in done.err) == (2, True)
    assert [file.read_text() for file in folder.iterdir()] == ["last week's"]


def test_a_workbook_is_not_written_to_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    done = cli("report", FRAUD, "--format", "xlsx")
    assert (done.status, done.out, "--output" in done.err) == (2, "", True)


@pytest.mark.parametrize(
    "flags, remedy",
    [
        (["--format", "sql"], "--cost"),
        (["--format", "sql", "--rule", "per-case", "--cost", "fp=1"], "--cost-per-amount"),
        (["--rule", "today"], "--format sql"),
    ],
)
def test_a_rule_that_does_not_exist_is_refused(cli, flags, remedy):
    done = cli("report", FRAUD, *flags)
    assert (done.status, remedy in done.err) == (2, True)


def test_what_is_sent_after_a_decision_opens_with_that_decision(fraud):
    report = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))
    lines = headline, detail = decided(make_record(report, report.at(0.193)))
    assert headline.startswith("Decision 1: Check 399 cases instead of 122, and save about")
    assert detail.endswith("scores 0.193 or more.")
    page = offline_report(report, decided=lines)
    assert page.index(headline) < page.index('<details class="fold">') < page.index("Check 2,797")
    assert '<details class="fold" open>' not in page  # the other rule's saving is out of sight
    book = openpyxl.load_workbook(io.BytesIO(workbook(report, decided=lines)))
    assert " ".join(lines) in book["Summary"]["A1"].value
    failed = " ".join(decided(make_record(report, report.at(0.193)), has_failed=True))
    assert "has failed its check" in failed and "save about" not in failed
