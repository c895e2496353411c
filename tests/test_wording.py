"""Sentences that people will quote must be true as they stand."""

import ast
import re
from dataclasses import replace

import pytest

import metrics_core as mc
from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.decision.check import check
from metrics_core.decision.record import make_record
from metrics_core.present.text import as_text
from metrics_core.present.words import answers, promises, verdict
from metrics_core.present.words.meeting import best_name
from metrics_core.present.words.summary import data_line
from tests.support import DATA, FRAUD_COSTS, ROOT, report

COSTS = [mc.Cost("fp", 1), mc.Cost("fn", 5)]
PERCENTAGES = b"actual,probability\n1,91.5\n0,35.5\n1,27.5\n0,12.5\n"


def test_a_threshold_in_the_files_percentages_is_read_as_one():
    for given in (20, 0.2):
        result = mc.evaluate(mc.load(PERCENTAGES), mc.Scenario(threshold=given))
        assert (result.current.threshold, result.current.flagged) == (0.2, 3)
        assert any("taken as a percentage" in str(note) for note in result.notes) == (given == 20)


@pytest.mark.parametrize(
    ("file", "options", "scale"),
    [
        (PERCENTAGES, {}, "20 or more (the score being “probability” as written, from 0 to 100)"),
        (
            b"actual,p_legit\nfraud,0.2\nlegit,0.9\nlegit,0.7\n",
            {"positive": "fraud"},
            "0.2 or less (the score being “p_legit” as written)",
        ),
        (
            DATA / "awkward" / "confidence_of_predicted.csv",
            {},
            "and 1 minus “prediction_score” elsewhere",
        ),
    ],
)
def test_a_rule_on_a_converted_score_says_so(file, options, scale):
    result = mc.evaluate(mc.load(file, **options), mc.Scenario(COSTS))
    assert scale in verdict.rule(result.best, result)


def test_the_headline_gives_the_limit_as_the_reason_when_today_breaks_it(fraud):
    result = mc.evaluate(
        fraud, mc.Scenario(FRAUD_COSTS, capacity=400, volume=100_000, prevalence=0.005)
    )
    assert verdict.recommendation(result)[0].startswith("To stay within the limits")
    text = as_text(result)
    assert "Default 0.5 (outside the limits)" in text
    assert "Best F1 within the limits" in text


def test_a_floor_that_is_only_just_met_comes_with_its_doubt(fraud):
    assert "95% of fraud cases” may fall short" in answers.floors(
        mc.evaluate(fraud, mc.Scenario(min_recall=0.95, sure=False))
    )
    assert answers.floors(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, min_recall=0.5))) == ""


def test_warnings_come_before_the_advice_that_they_undermine():
    text = as_text(
        mc.evaluate(mc.load(DATA / "awkward" / "reversed_score.csv"), mc.Scenario(COSTS))
    )
    assert text.index("the wrong way") < text.index("What to do")


def test_the_opening_line_gives_weighted_totals_too():
    assert data_line(report([1, 0], [0.9, 0.1], weight=[1, 49]).predictions).endswith(
        "weighted, 50 and 2%"
    )


def test_costs_that_are_all_zero_leave_the_limits_to_decide(fraud):
    result = mc.evaluate(fraud, mc.Scenario([mc.Cost("fp", 0)], capacity=400))
    assert verdict.recommendation(result)[0] == "To meet the limits, check 399 cases on this file."


def test_a_later_file_whose_outcomes_have_not_arrived_does_not_pass(fraud):
    record = make_record(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS)))
    later = check(record, replace(fraud, actual=fraud.actual & False, sha256=""))
    assert ("no_positives", 318) in [(s.code, s.reference) for s in later.tests if s.fails]


def test_a_rule_says_which_code_means_no_score():
    loaded = mc.load(b"actual,score\n1,700\n0,300\n0,9999\n", no_score=9999)
    result = mc.evaluate(loaded, mc.Scenario(COSTS))
    assert "9999" in result.best.policy.assumes()[-1]


def test_a_narrow_range_is_not_rounded_away(fraud):
    large = Expected(1, (0, 2), 12_768_315, (12_685_726, 12_850_904))
    said = promises.promise(mc.evaluate(fraud), large)
    assert "about 12,770,000" in said
    assert "12,690,000 to 12,850,000" in said


def test_no_sentence_of_the_core_holds_a_flag():
    """Each front end words its own remedy, so only the command line knows the flags."""
    found = [
        f"{path.name}: {node.value}"
        for path in (ROOT / "metrics_core").rglob("*.py")
        if "cli" not in path.relative_to(ROOT).parts and path.name not in ("notes.py", "options.py")
        for parent in ast.walk(ast.parse(path.read_text("utf-8")))
        if not isinstance(parent, ast.Expr)  # a docstring
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if re.search(r"(?<![\w(-])--[a-z]{2}", node.value)
    ]
    assert found == []


def test_a_per_case_rule_is_never_called_the_cheapest(fraud):
    scenarios = (mc.Scenario(FRAUD_COSTS, rule=rule) for rule in ("threshold", "per_case"))
    names = [best_name(mc.evaluate(fraud, scenario)) for scenario in scenarios]
    assert names == ["Cheapest for these costs", "Fitted to these costs"]
