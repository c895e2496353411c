"""Every row of the table of limits, from its flag to its check; and floors that are sure."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.record import make_record
from metrics_core.present.panel import panel_data
from metrics_core.present.words import answers, verdict
from metrics_core.scenario.limits import LIMITS
from tests.support import FRAUD, FRAUD_COSTS, FRAUD_FLAGS, report

_RNG = np.random.default_rng(0)
SCORE = _RNG.permutation(600) / 600
ACTUAL = _RNG.random(600) < SCORE**2


def measured(kind, flagged):
    cells = {
        "tp": flagged & ACTUAL,
        "fp": flagged & ~ACTUAL,
        "fn": ~flagged & ACTUAL,
        "tn": ~flagged & ~ACTUAL,
    }
    inside, outside = (sum(cells[c].sum() for c in part) for part in (kind.inside, kind.outside))
    if kind.unit == "money":
        return flagged.sum()
    return inside / max(1, inside + outside) if kind.outside else inside


@pytest.mark.parametrize("key", LIMITS)
def test_a_row_gives_a_flag_a_search_words_and_a_check(cli, tmp_path, key):
    kind, cuts = LIMITS[key], np.r_[2, np.sort(SCORE)[::-1]]
    values = np.array([measured(kind, cut <= SCORE) for cut in cuts])
    costs = np.array([(cut <= SCORE).sum() + 4 * (ACTUAL & (cut > SCORE)).sum() for cut in cuts])
    tightest = values.max() if kind.is_floor else values.min()
    limit = round((values[costs.argmin()] + tightest) / 2, 3)
    allowed = values >= limit if kind.is_floor else values <= limit
    assert not allowed[costs.argmin()]

    pd.DataFrame({"actual": ACTUAL, "score": SCORE}).to_csv(path := tmp_path / "a.csv", index=False)
    flags = ["--cost", "flagged=1", "--cost", "fn=4", "--" + key.replace("_", "-"), limit]
    found = cli("report", path, *flags, "--no-sure", "--format", "json").json()
    assert found["best"]["cost"] == costs[allowed].min()

    result = mc.evaluate(mc.load(path), mc.Scenario.from_dict(found["scenario"]))
    data = panel_data(result, analyst=True)
    assert data["limits"][key] == limit and "{" not in data["limitsInWords"] != ""
    assert key in {test.code for test in check(make_record(result), later(path)).tests}


def later(path):
    return mc.load(pd.read_csv(path).iloc[1:])


def test_a_floor_is_sure_unless_told_otherwise(cli):
    table = pd.read_csv(FRAUD)
    scores = np.sort(table.score[table.is_fraud == 1])[::-1]
    caught = np.arange(1, len(scores) + 1)
    needed = caught[beta.ppf(0.05, caught, len(scores) - caught + 1) >= 0.95][0]
    flagged = (table.score >= scores[needed - 1]).sum()

    def run(*flags):
        return cli("report", FRAUD, "--min-recall", 0.95, *flags, "--format", "json").json()

    plain = run("--no-sure")["recommended"]
    assert run()["recommended"]["flagged"] == run("--sure")["recommended"]["flagged"] == flagged
    assert plain["flagged"] < flagged and run()["if_not_sure"] == plain
    assert "Being 95% sure" in cli("report", FRAUD, *FRAUD_FLAGS, "--min-recall", 0.95).out


def test_the_price_of_being_sure_names_both_cuts(fraud):
    sure, plain = (
        mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, min_recall=0.95, sure=s)) for s in (True, False)
    )
    extra = f"{round(sure.best.cost - 16_111.99, -2):,.0f}"
    for said in map(answers.floors, (sure, plain)):
        assert "6,150" in said and "4,202" in said and f"costs about {extra} more" in said


def test_a_small_file_says_what_it_would_take_and_how_to_go_on():
    result = report([1] * 20 + [0] * 30, np.arange(50, 0, -1), mc.Scenario(min_recall=0.95))
    said = next(found.message for found in result.findings if found.code == "limits_conflict")
    assert result.recommended is None and "No rule is sure" in verdict.recommendation(result)[0]
    assert "at least 59" in said and "the file has 20" in said and "--no-sure" in said
    assert "at least 86%" in said and "Flagging 19" in said  # 0.05 ** (1 / 20) is 0.861


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        (
            {"capacity": 20},
            "30 cases share the score 0.7. A threshold cannot split them, so all are left",
        ),
        ({"max_share": 0.2}, "room for about 16"),
        ({"min_recall": 0.8, "sure": False}, "66 cases share the score 0.2"),
        ({"capacity": 35}, None),
        ({"capacity": 4}, None),
    ],
)
def test_a_block_of_tied_scores_at_a_limit_is_named(limits, expected):
    actual = np.r_[np.ones(4), np.arange(30) < 12, np.arange(66) < 5]
    scores = np.repeat([0.9, 0.7, 0.2], [4, 30, 66])
    costs = [mc.Cost("flagged", 1), mc.Cost("fn", 10)]
    findings = report(actual, scores, mc.Scenario(costs, **limits)).findings
    said = [found.message for found in findings if found.code == "ties_at_the_limit"]
    assert [expected in message for message in said] == ([True] if expected else [])
