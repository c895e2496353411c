"""Who is flagged in each group, what the headline makes of it, and whether own cuts would pay."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

import metrics_core as mc
from metrics_core import formats
from metrics_core.evaluation.across.segments import breakdown, separate_cuts
from metrics_core.present.text import as_text
from metrics_core.present.words import answers, breakdowns, calibration, comparison, gaps
from metrics_core.present.words.tables import as_html, cell_html
from metrics_core.samples import SAMPLES
from tests.support import FRAUD, FRAUD_COSTS
from tests.test_jobs import JOBS, job

COSTS = (mc.Cost("flagged", each=1), mc.Cost("fn", each=5))


def of(frame, costs=COSTS, read=(), **terms):
    rows = mc.load(frame, actual="y", score="s", **{"segment": ["g"], **dict(read)})
    return mc.evaluate(rows, mc.Scenario(costs, **terms))


def two_groups(shift, size=6000, seed=0):
    """The score is a true probability, but for a shift in the odds of group b."""
    rng = np.random.default_rng(seed)
    odds, group = rng.normal(-1.5, 1.5, size), rng.integers(2, size=size)
    y = (rng.random(size) < expit(odds + shift * group)).astype(int)
    return pd.DataFrame({"y": y, "s": expit(odds).round(3), "g": np.array(["a", "b"])[group]})


def test_the_lenders_approval_rates():
    report, frame = job("lending", {"segment": ["age_band"]}), pd.read_csv(JOBS / "lending.csv")
    entries = report.to_dict()["segments"]
    today = (frame.current_decision == "decline").groupby(frame.age_band).mean()
    assert [entry["flagged_share"] for entry in entries] == approx(today.tolist())
    best = [entry["recommended"]["flagged"] / entry["cases"] for entry in entries]
    assert best == approx([0.448, 0.272, 0.196], abs=5e-4)
    whole = breakdown(report, report.segments[0].groups, report.best)
    assert whole.entries()[0]["passed_ratio"] == approx(0.687, abs=5e-4)
    assert breakdowns.segment_answer(report, whole)[0] == (
        "Where age_band is “18-25”, applications are approved 0.69 times as often as where it is "
        "“55+”: 55% against 80%."
    )
    assert breakdowns.leading_measure(report, whole) == "flagged_share"
    grid = breakdowns.table(report, whole)
    assert grid.rows[0][grid.head.index("Approval rate")] == "55% (53% to 57%)"
    assert "By age_band, as recommended" in as_text(report)


def test_the_group_that_is_failed_leads_and_not_the_one_most_flagged():
    rows = mc.load(FRAUD, segment=["country_risk"])
    report, frame = mc.evaluate(rows, mc.Scenario(FRAUD_COSTS)), pd.read_csv(FRAUD)
    low = frame.query("country_risk == 'low' and is_fraud == 1").score
    whole = breakdown(report, report.segments[0].groups, report.best)
    assert breakdowns.segment_answer(report, whole)[0].startswith(
        f"Where country_risk is “low”, the model catches {(low >= 0.017).sum()} of {len(low)} "
    )


@pytest.mark.parametrize("rule", ["threshold", "per_case"])
def test_groups_add_up_to_the_chosen_rule(rule):
    data = job("payments", {"segment": ["country"]}, rule=rule).to_dict()
    parts, whole = [entry["recommended"] for entry in data["segments"]], data["recommended"]
    assert sum(part["cost"] for part in parts) == approx(whole["cost"])
    for n, action in enumerate(whole["actions"]):
        assert sum(part["actions"][n]["cases"] for part in parts) == action["cases"] > 0


def test_nothing_today_and_no_rule_today():
    frame = two_groups(0, 400)
    report = of(frame, today="nothing")
    assert [entry["flagged_share"] for entry in report.to_dict()["segments"]] == [0, 0]
    assert "flags nothing" in breakdowns.segment_answer(report, report.segments[0])[0]
    assert f"scores {report.best.threshold} or more. In brackets" in " ".join(
        as_text(report).split()
    )
    unknown = of(frame.assign(s=frame.s * 900 + 200), ()).to_dict()["segments"]
    assert [entry["flagged_share"] for entry in unknown] == [None, None]


@pytest.mark.parametrize("size", [160, 3000])
def test_a_fivefold_gap_in_cost_is_never_put_down_to_chance(size):
    half = two_groups(0, size)
    frame = pd.concat([half.assign(g="a", amount=10), half.assign(g="b", amount=50)])
    report = of(frame, (mc.Cost("fn", per_amount=1),), {"amount": "amount", "where": ""})
    each = 10 * (half.y & (half.s < 0.5)).mean()
    headline, detail = breakdowns.segment_answer(report, report.segments[0])
    assert headline.startswith(
        f"Cost per case is {5 * each:.2f} where g is “b”, against {each:.2f}"
    )
    assert "chance" not in headline + detail


def test_alike_groups_seldom_make_news():
    reports = (of(two_groups(0, 1500, seed)) for seed in range(40))
    quiet = [breakdowns.segment_answer(r, r.segments[0])[0].startswith("No value") for r in reports]
    assert sum(quiet) >= 36


def test_separate_cuts_pay_only_where_the_groups_differ():
    alike, frame = [of(two_groups(0, 1000, seed)) for seed in range(20)], two_groups(2)
    assert sum("no clear gain" in gaps.own_cuts(r, r.segments[0]) for r in alike) >= 17
    report = of(frame)
    assert "would pay." in gaps.own_cuts(report, report.segments[0])
    gain, fresh = separate_cuts(report, report.segments[0].groups), two_groups(2, 300_000, 1)

    def cost(flagged):
        return (flagged + 5 * fresh.y * ~flagged).mean() * len(frame)

    ideal = fresh.s >= np.where(fresh.g == "b", expit(np.log(0.25) - 2), 0.2)
    truth = min(cost(fresh.s >= cut / 100) for cut in range(2, 20)) - cost(ideal)
    assert gain.interval[0] < truth < gain.interval[1]
    counted = frame.value_counts().rename("n").reset_index().sample(frac=1, random_state=0)
    again = of(counted, read={"count": "n"})
    assert separate_cuts(again, again.segments[0].groups).value == approx(gain.value)


def test_scaled_totals_say_what_they_are_for():
    frame = two_groups(0, 600).assign(day=pd.date_range("2025-01-06", periods=60).repeat(10))
    report = of(frame, read={"date": "day"}, volume=50_000, period="month", prevalence=0.01)
    for whole in (report.segments[0], report.periods):
        head, note = breakdowns.table(report, whole).head, breakdowns.table_note(report, whole)
        assert "Cases in the file" in head and head[-1] == "Part of the cost per month"
        assert "50,000 cases per month, of which 1%" in note
    assert "not what each week came to" in note


def test_large_groups_do_not_overflow():
    report = of(two_groups(0, 300_000), threshold=0.2)
    for part in breakdown(report, report.segments[0].groups, report.best).slices:
        low, high = part.readings["cost"].interval
        assert 0.004 < high - low < 0.02


def test_compare_says_that_it_is_at_cuts_only():
    said = [
        " ".join(
            comparison.verdict(
                job("retention", {"score": ["churn_prob", "weighted_prob"]}, rule=rule)
            )
        )
        for rule in ("per_case", "threshold")
    ]
    assert ["at its cheapest threshold only" in text for text in said] == [True, False]


def test_calibration_is_not_praised_when_the_high_scores_are_off():
    score = np.repeat([0.02, 0.05, 0.15, 0.55, 0.7, 0.85], [20_000, 10_000, 4000, 200, 200, 200])
    rates = {0.55: 0.42, 0.7: 0.55, 0.85: 0.7}

    def said(real):
        runs = zip(*np.unique(score, return_counts=True), strict=True)
        y = np.concatenate([np.arange(n) < round(n * real.get(s, s)) for s, n in runs])
        report = of(pd.DataFrame({"y": y, "s": score, "g": "a"}))
        return calibration.verdict(report, report.model.calibration)[0]

    assert said({}).startswith("Yes, broadly")
    assert said(rates).startswith("Only in part. Scores from 20% to 100% are off")


def test_two_stray_bands_do_not_condemn_true_probabilities():
    report = mc.evaluate(mc.load(SAMPLES["churn"].content()))  # its outcomes are drawn from them
    said, _ = calibration.verdict(report, report.model.calibration)
    assert said.startswith("Mostly.") and "two bands of 10 can do by chance" in said


def test_a_minus_stays_on_the_line_of_its_figure():
    whole = '<span class="td-whole">{}</span>'.format
    assert as_html("(-£2,000 to -R$1.50)") == f"({whole('-£2,000')} to {whole('-R$1.50')})"
    assert as_html("2030-01, a-£1, -5 <b>") == "2030-01, a-£1, -5 &lt;b&gt;"
    assert as_html("-<1") == whole("-&lt;1")


def test_a_range_may_wrap_below_its_figure():
    assert cell_html("<1 (0 to 2)") == '<span class="td-ranged">&lt;1 <span>(0 to 2)</span></span>'
    assert cell_html("Today (assumed)") == "Today (assumed)"


def test_the_ends_of_a_range_are_never_written_alike():
    assert formats.span((0.9561, 0.9643)) == "95.6% to 96.4%"
    assert formats.span((0.96001, 0.96032)) == "96.00% to 96.03%"
    assert formats.span((0.96, 0.96), form="from {} to {}") == "96%"
    assert formats.span((0.9481, 0.9483), formats.ratio) == "about 0.948"
    assert "as high as 4.3%" in answers.floors(
        job("lending", job="lending", costs=(), max_share=None)
    )
