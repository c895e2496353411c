import io

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.present.exports.cases import costliest_misses, flagged_cases
from tests.support import DATA, FRAUD, FRAUD_COSTS, FRAUD_FLAGS


def read(content):
    return pd.read_csv(io.BytesIO(content), keep_default_na=False, dtype={"=id": str})


def test_flagged_rows_are_the_files_own(fraud):
    report, original = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS)), pd.read_csv(FRAUD)
    listed = read(flagged_cases(report, report.best))
    assert sorted(listed.row - 2) == original.index[original.score >= 0.017].tolist()
    assert listed.score.is_monotonic_decreasing
    assert listed.outcome.value_counts().to_dict() == {"False alarm": 2507, "Caught": 290}
    assert listed.amount.tolist() == original.amount[listed.row - 2].tolist()
    assert len(read(flagged_cases(report, report.choice.per_case.on_raw_scores))) == 2102
    assert len(read(flagged_cases(report, report.problem.flag_nothing))) == 0


def test_misses_come_dearest_first(cli, tmp_path):
    cli("report", FRAUD, *FRAUD_FLAGS, "--format", "misses", "--output", tmp_path / "m.csv")
    costs = read((tmp_path / "m.csv").read_bytes())["cost of each miss"]
    assert (len(costs), costs.sum()) == (28, pytest.approx(2994.92))
    assert costs.is_monotonic_decreasing


def test_text_stays_text_and_rows_keep_their_numbers():
    ids = ["=1+1", "skipped", "@SUM(A1)", "-2+3", "-7", "007", 'a;=b,"c"']
    frame = pd.DataFrame({"=id": ids, "y": ["+bad"] * 6 + ["ok"], "s": [1, None, 2, 3, 4, 5, 6]})
    source = io.BytesIO(frame.to_csv(index=False).encode())
    predictions = mc.load(
        source, actual="y", score="s", id="=id", positive="+bad", lower_is_positive=True
    )
    report = mc.evaluate(predictions, mc.Scenario([mc.Cost("tp", -4)]))
    content = flagged_cases(report, report.problem.flag_everything)
    listed = pd.read_csv(io.BytesIO(content), dtype=str)
    assert listed["'=id"].tolist() == ["'=1+1", "'@SUM(A1)", "'-2+3", "-7", "007", ids[-1]]
    assert listed.row.tolist() == ["2", "4", "5", "6", "7", "8"]
    assert listed.actual[0] == "'+bad"
    missed = read(costliest_misses(report, report.at(3)))
    assert missed[["row", "cost of each miss"]].values.tolist() == [[6, 4], [7, 4]]


def test_predicted_classes():
    report = mc.evaluate(mc.load(DATA / "ten_cases.csv"))
    assert len(read(flagged_cases(report, report.current))) == 5
    assert len(read(costliest_misses(report, report.current))) == 1
