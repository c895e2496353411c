"""What holds for the reports of every task."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import metrics_core as mc
from metrics_core.present.figures.gallery import gallery
from metrics_core.present.text import as_text
from metrics_core.scenario import ClassCost
from tests.support import DATA, FRAUD, FRAUD_COSTS, flat
from tests.tasks import build, months, rows_of

SCENARIOS = {
    "binary": mc.Scenario(FRAUD_COSTS, threshold=0.5),
    "regression": mc.Scenario([mc.Cost("under", 5), mc.Cost("over", 1)]),
    "multiclass": mc.Scenario(class_costs=[ClassCost("a", "b", 9), ClassCost("b", "c", 2)]),
}
every_task = pytest.mark.parametrize("task", SCENARIOS)


def example(task, size=240, **sizes):
    """Two models, with many ties, a segment and a date."""
    rng = np.random.default_rng(size)
    actual = rng.integers(0, 2 if task == "binary" else 3, size)
    outputs = [np.round(rng.normal(actual, spread), 1) for spread in (0.6, 0.8)]
    extra = {"segment": np.round(rng.normal(size=size), 1), "date": rng.choice(months(4, 1), size)}
    if task == "multiclass":
        outputs = [*(np.rint(o) % 3 for o in outputs), rng.dirichlet([1, 1, 1], size)]
        extra["labels"] = "abc"
    if task == "binary":
        extra["amount"] = rng.integers(1, 4, size) * 1.1
    return build(task, actual, *outputs, **extra, **sizes)


def numbers(predictions, **changes):
    found = mc.evaluate(predictions, replace(SCENARIOS[predictions.task], **changes)).to_dict()
    return {key: value for key, value in flat(found).items() if not key.endswith(".rows")}


@every_task
def test_row_order_changes_nothing(task):
    rng = np.random.default_rng(0)
    predictions = example(task, weight=rng.integers(1, 4, 240) / 3, count=rng.integers(1, 3, 240))
    assert numbers(rows_of(predictions, rng.permutation(240))) == numbers(predictions)


@every_task
def test_counted_rows_equal_rows_written_out(task):
    count = np.random.default_rng(0).integers(1, 9, 240)
    predictions = example(task, count=count)
    written = rows_of(predictions, np.repeat(np.arange(240), count), count=None)
    assert numbers(predictions) == approx(numbers(written), abs=1e-7)


@every_task
def test_weights_add_no_evidence(task):
    plain = numbers(example(task), volume=1000)
    heavy = numbers(example(task, weight=np.full(240, 64)), volume=1000)
    assert heavy == approx(plain, abs=1e-7)


@every_task
def test_a_volume_scales_the_money(task):
    plain, tenfold = numbers(example(task)), numbers(example(task), volume=2400)
    for key in (".models.1.saving", ".models.1.expected_saving.interval.0", ".periods.0.cost"):
        assert plain[key] and tenfold[key] == approx(10 * plain[key])


@every_task
@pytest.mark.parametrize("rows", [[0], [0, 0, 0], [0, 1], list(range(11)), list(range(240))])
@pytest.mark.parametrize("priced", [True, False])
def test_any_size_can_be_written_and_drawn(task, rows, priced):
    report = mc.evaluate(rows_of(example(task), rows), SCENARIOS[task] if priced else None)
    json.dumps(report.to_dict(), allow_nan=False)
    text = as_text(report)
    assert "Other models" in text and "By group" in text
    assert not {"nan", "inf", "None"} & set(text.split())
    assert all(title and figure.data for title, figure in gallery(report))


@pytest.mark.parametrize("scale", [0, 1e-40, 1e-7, 1e40])
def test_predicted_numbers_of_any_size(scale):
    plain = example("regression")
    scaled = build("regression", plain.actual * scale, *(m.values * scale for m in plain.models))
    report = mc.evaluate(scaled, SCENARIOS["regression"])
    assert report.fit.mae == approx(mc.evaluate(plain).fit.mae * scale, rel=1e-12, abs=0)
    assert "MAE" in as_text(report) and gallery(report)


@pytest.mark.parametrize(
    ("task", "scenario", "says"),
    [
        ("regression", {"costs": [mc.Cost("fp", 1)]}, "under=5"),
        ("regression", {"costs": [mc.Cost("under", 0, 1)]}, "no amount column is in use"),
        ("regression", {"costs": [mc.Cost("over", -1)]}, "zero or more"),
        ("regression", {"class_costs": [ClassCost("a", "b", 1)]}, "under and over"),
        (
            "regression",
            {"capacity": 5, "prevalence": 0.1},
            "leaving out --capacity.* out --prevalence",
        ),
        ("multiclass", {"threshold": 0.5}, "--task binary.* --positive"),
        ("multiclass", {"costs": [mc.Cost("under", 1)]}, "class_costs"),
        ("multiclass", {"class_costs": [ClassCost("a", "z", 1)]}, "'z', which is not a class"),
    ],
)
def test_parts_that_do_not_fit_are_refused(task, scenario, says):
    with pytest.raises(mc.InputError, match=says):
        mc.evaluate(example(task), mc.Scenario(**scenario))


def test_proposals_and_huge_numbers_are_refused():
    with pytest.raises(mc.InputError, match=r"two classes.*leaving out --proposal"):
        mc.evaluate(example("regression"), None, [SCENARIOS["regression"]])
    with pytest.raises(mc.InputError, match="too large"):
        mc.evaluate(build("regression", [1, 2], [1, 1e308]))


def test_a_binary_report_imports_nothing_heavy():
    flags = ["--score=score", "--score=challenger_score", "--segment=country_risk", "--cost=fn=9"]
    script = (
        "import sys; from metrics_core.cli import main; assert main(sys.argv[1:]) == 0; "
        "assert not {'sklearn', 'scipy.stats', 'plotly', 'streamlit'} & {*sys.modules}"
    )
    command = [sys.executable, "-c", script, "report", FRAUD, *flags, "--format=json"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=FRAUD.parents[2])
    assert run.returncode == 0, run.stderr


def test_the_command_exports_a_buffer_and_the_cheapest_class(cli, tmp_path):
    demand = ["report", DATA / "demand.csv", "--actual", "actual", "--predicted", "typical"]
    assert "needs to know what errors cost" in cli(*demand, "--format", "sql").err
    demand += ["--cost", "under=5", "--cost", "over=1", "--format"]
    assert "+ 138.59" in cli(*demand, "sql", "--dialect", "mysql").out
    assert "--format answers" in cli(*demand, "flagged").err
    (tmp_path / "pets.csv").write_text(
        "id,actual,prob_ant,prob_bee,prob_cat\nx,ant,.8,.05,.15\ny,bee,.6,.3,.1\nz,cat,.2,.1,.7\n"
    )
    costs = [ClassCost("bee", "ant", 9), ClassCost("ant", "bee", 1), ClassCost("ant", "cat", 1)]
    (tmp_path / "costs.json").write_text(mc.Scenario(class_costs=costs).to_json())
    pets = ["report", tmp_path / "pets.csv", "--scenario", tmp_path / "costs.json", "--format"]
    assert cli(*pets, "answers").out.replace('"', "").splitlines()[1:] == [
        "2,x,ant,ant,ant",
        "3,y,bee,ant,bee",
        "4,z,cat,cat,cat",
    ]
    assert cli(*pets, "python").out.splitlines()[-1].startswith("cheapest = ")
