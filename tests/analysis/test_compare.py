from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

import metrics_core as mc
from metrics_core.analysis.uncertainty.cross_validation import SEED
from metrics_core.present.words import comparison
from metrics_core.scenario import ClassCost
from tests.support import FRAUD, FRAUD_COSTS, FRAUD_FLAGS, flat, random_problem
from tests.tasks import build, codes, rows_of

COSTS = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 8)])


def pair(rng, size=600, rate=0.15, apart=(1.5, 1.5)):
    """Two models that share half of their noise."""
    y, shared = rng.random(size) < rate, rng.normal(size=size)
    scores = (y * gap + (shared + rng.normal(size=size)) / 2**0.5 for gap in apart)
    return build("binary", y, *scores)


def fraud(*scores):
    predictions = mc.load(FRAUD, actual="is_fraud", score=scores, amount="amount")
    return mc.evaluate(predictions, mc.Scenario(FRAUD_COSTS))


def test_the_challenger_figures():
    report = fraud("score", "challenger_score")
    main, rival = report.to_dict()["models"]
    assert main["roc_auc_p_value"] is None and main["best"]["cost"] == 12_784.42
    assert [rival["roc_auc"], rival["average_precision"]] == approx([0.959105, 0.417151], abs=5e-7)
    assert rival["roc_auc_p_value"] == approx(1.65e-9, rel=0.005)
    assert [rival["best"][key] for key in ("flagged", "tp", "cost")] == [1731, 276, 11_428.29]
    headline, detail = comparison.verdict(report)
    assert headline.startswith("Too close to call between “score” and “challenger_score”")
    grid = comparison.table(report)
    assert f"saves about {grid.rows[1][grid.head.index('Saving on new cases')]} per" in headline
    assert "moving the threshold alone saves about 41,000" in detail  # as on the Overview
    assert "model_got_worse" not in codes(report)
    assert "model_got_worse" in codes(fraud("challenger_score", "score"))


@pytest.mark.parametrize("seed", range(10))
def test_delong_equals_the_textbook_formula(seed):
    rng = np.random.default_rng(seed)
    y, first, _ = random_problem(rng)
    y[2:4] = True, False
    second = np.round(first + rng.normal(size=len(y)))
    wins = [(np.sign(s[y, None] - s[~y]) + 1) / 2 for s in (first, second)]
    gap = wins[1] - wins[0]
    variance = sum(gap.mean(axis).var(ddof=1) / gap.shape[1 - axis] for axis in (0, 1))
    right = 2 * stats.norm.sf(abs(gap.mean()) / variance**0.5)
    assert mc.evaluate(build("binary", y, first, second)).rivals[0].p_value == approx(right)
    turned = replace(build("binary", y, -first, -second), lower_is_positive=True)
    assert mc.evaluate(turned).rivals[0].p_value == approx(right)


def test_average_precision_error_equals_a_numerical_derivative():
    predictions = pair(np.random.default_rng(1), 60, 0.3)
    y, (first, second) = predictions.actual, (model.values for model in predictions.models)

    def gap(weight):
        ours, theirs = (
            average_precision_score(y, s, sample_weight=weight) for s in (first, second)
        )
        return theirs - ours

    pulls = np.array([(gap(1 + 1e-6 * row) - gap(None)) / 1e-6 for row in np.eye(60)])
    error = sum(pulls[side].var(ddof=1) * side.sum() for side in (y, ~y)) ** 0.5
    gain = mc.evaluate(predictions).rivals[0].areas.average_precision
    assert gain.z == approx(gap(None) / error, rel=1e-4)


@pytest.mark.parametrize(
    "limits", [{}, {"capacity": 40}, {"min_recall": 0.9}, {"min_precision": 0.6}]
)
def test_each_fold_is_priced_at_the_best_threshold_of_the_others(limits):
    rng = np.random.default_rng(3)
    y = rng.random(300) < 0.25
    scores = [np.round(rng.normal(y * apart), 1) for apart in (2.0, 2.5)]
    order = np.lexsort((-scores[1], -scores[0], ~y))
    y, scores = y[order], [own[order] for own in scores]
    splitter, saving = np.random.default_rng(SEED), 0.0
    for _ in range(5):
        fold = np.concatenate(
            [splitter.permutation(np.arange(n) % 10) for n in (y.sum(), (~y).sum())]
        )
        for held, (sign, own) in product(
            (fold == n for n in range(10)), zip((1, -1), scores, strict=True)
        ):
            share = {"capacity": 40 * (~held).mean()} if "capacity" in limits else {}
            training = build("binary", y[~held], own[~held])
            best = mc.evaluate(training, replace(COSTS, sure=False, **{**limits, **share})).best
            flagged = own[held] >= np.sort(own[~held])[-best.flagged]
            saving += sign * np.where(y[held], 8 * ~flagged, flagged).sum() / 5
    (rival,) = mc.evaluate(build("binary", y, *scores), replace(COSTS, sure=False, **limits)).rivals
    assert rival.expected_saving.value == approx(saving)


def test_the_saving_is_not_flattered_by_tuning():
    """Both models are useless, but only one has many thresholds to be lucky with."""
    rng, here, new = np.random.default_rng(0), [], []
    even = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 1)])
    for _ in range(40):
        predictions = build("binary", rng.random(200) < 0.5, np.zeros(200), rng.random(200))
        [rival] = mc.evaluate(predictions, even).rivals
        here.append(rival.saving)
        new.append(rival.expected_saving.value)
    assert np.mean(here) > 4 and abs(np.mean(new)) < 2


def test_the_interval_on_the_saving_covers_the_truth():
    rng = np.random.default_rng(0)
    ends = [mc.evaluate(pair(rng), COSTS).rivals[0].expected_saving.interval for _ in range(120)]
    assert 0.87 <= np.mean([low <= 0 <= high for low, high in ends]) < 1


def test_a_large_counted_file_saves_what_it_does_written_out():
    rng = np.random.default_rng(0)
    count = rng.integers(1, 1200, 600)
    counted = replace(pair(rng), count=count.astype(float))
    written = rows_of(counted, np.repeat(np.arange(600), count), count=None)
    ours, theirs = (mc.evaluate(one, COSTS).rivals[0] for one in (counted, written))
    assert ours.expected_saving.interval == approx(theirs.expected_saving.interval)
    assert ours.expected_saving.value == approx(ours.saving, rel=0.1)


def test_a_clearly_better_model_wins_and_a_worse_one_loses():
    rng = np.random.default_rng(0)
    for apart, start in (((1, 2.5), "“{1}” is cheaper than “{0}”"), ((2.5, 1), "Keep “{0}”")):
        report = mc.evaluate(pair(rng, 2000, apart=apart), COSTS)
        names = (model.name for model in report.predictions.models)
        assert comparison.verdict(report)[0].startswith(start.format(*names))
        assert ("model_got_worse" in codes(report)) == (apart[1] < apart[0])


@pytest.mark.parametrize(("size", "rate"), [(150, 0.15), (2000, 0.02), (500, 0.5)])
def test_equal_models_are_rarely_called_worse(size, rate):
    rng = np.random.default_rng(size)
    alarms = sum("model_got_worse" in codes(mc.evaluate(pair(rng, size, rate))) for _ in range(100))
    assert alarms <= 5


def test_the_same_ranking_on_another_scale_is_no_different():
    predictions = pair(np.random.default_rng(0))
    scores = predictions.model.values
    [rival] = mc.evaluate(build("binary", predictions.actual, scores, scores / 9), COSTS).rivals
    assert (rival.p_value, rival.saving, rival.expected_saving.value) == (1, 0, 0)


def test_volume_and_prevalence_apply_to_every_model():
    predictions = pair(np.random.default_rng(0))
    scenario = replace(COSTS, prevalence=0.05, volume=10_000, capacity=300)
    [rival] = mc.evaluate(predictions, scenario).rivals
    alone = mc.evaluate(replace(predictions, models=predictions.models[1:]), scenario)
    assert rival.report.best == alone.best
    [doubled] = mc.evaluate(predictions, replace(scenario, volume=20_000, capacity=600)).rivals
    assert doubled.expected_saving.interval == approx(2 * np.array(rival.expected_saving.interval))


def test_predicted_classes_that_trade_recall_for_precision_are_not_worse():
    def found(*said):
        counts = [100, 300, 100, 20, 480, 4000]
        predictions = build("binary", [1, 1, 1, 0, 0, 0], *said, count=counts)
        models = tuple(replace(m, kind="class", values=m.values > 0) for m in predictions.models)
        return codes(mc.evaluate(replace(predictions, models=models)))

    assert "model_got_worse" not in found([1, 1, 0, 1, 1, 0], [1, 0, 0, 1, 0, 0])
    assert "model_got_worse" in found([1, 1, 0, 1, 0, 0], [1, 0, 0, 1, 1, 0])


def test_predicted_numbers_are_compared_in_pairs():
    rng = np.random.default_rng(0)
    first, second = rng.normal(0, 1, 500), rng.normal(0, 1.1, 500)
    [rival] = mc.evaluate(build("regression", np.zeros(500), first, second)).rivals
    right = stats.ttest_rel(abs(first), abs(second))
    assert rival.gain.interval == approx(tuple(right.confidence_interval()), abs=1e-3)
    assert rival.p_value == approx(right.pvalue, rel=0.05)


def test_several_classes_are_compared_in_pairs():
    def rival(counts):
        said = ([0, 0, 2], [0, 1, 0], np.full((3, 3), 1 / 3))
        predictions = build("multiclass", [0, 1, 2], *said, labels="xyz", count=counts)
        costs = [ClassCost("y", "x", 3), ClassCost("z", "x", 1)]
        [only] = mc.evaluate(predictions, mc.Scenario(class_costs=costs)).rivals
        return only

    clear = rival([900, 70, 30])
    assert (clear.gain.value, clear.saving) == approx((0.04, 180))
    assert clear.p_value < 0.001 and clear.expected_saving.interval[0] > 0
    assert rival([95, 4, 1]).p_value > 0.05


def test_a_rival_that_points_the_other_way_does_not_lose():
    predictions = pair(np.random.default_rng(0), 2000, apart=(2, 2))
    ours, theirs = (model.values for model in predictions.models)
    report = mc.evaluate(build("binary", predictions.actual, ours, -theirs), COSTS)
    [detail] = [found.message for found in report.findings if found.code == "rival_reversed"]
    headline = comparison.verdict(report)[0]
    turned = mc.evaluate(predictions).rivals[0].report.model.roc_auc
    assert headline.startswith("No verdict") and f"{turned:.3f} turned round" in detail
    assert "model_got_worse" not in codes(report)


def test_the_one_saving_is_that_for_new_cases():
    report = mc.evaluate(pair(np.random.default_rng(0), 2000), COSTS)
    assert [h for h in comparison.table(report).head if "Saving" in h] == ["Saving on new cases"]


@pytest.mark.parametrize("lower", [False, True])
def test_a_reversed_rival_is_judged_as_its_mirror_image(cli, tmp_path, lower):
    frame = pd.read_csv(FRAUD)[:6000]
    sign = -1 if lower else 1
    mirrored = frame.assign(score=sign * frame.score, points=-sign * frame.challenger_score)
    mirrored.to_csv(path := tmp_path / "both.csv", index=False)

    def run(*flags):
        return cli("report", path, "--score=score", *flags, *FRAUD_FLAGS, "--format=json")

    flags = ["--score=points", *["--lower-is-positive"] * lower]
    assert "turn “points” round with --reverse" in str(run(*flags).json()["findings"])
    report = run(*flags, "--reverse=points").json()
    main, rival = report["models"]
    assert "rival_reversed" not in str(report["findings"])
    assert (main["lower_is_positive"], rival["lower_is_positive"]) == (lower, not lower)
    assert rival["roc_auc"] == approx(roc_auc_score(frame.is_fraud, frame.challenger_score))

    # The threshold is for the column as written.
    flagged = sign * mirrored.points <= sign * rival["best"]["threshold"]
    missed = frame.amount[(frame.is_fraud == 1) & ~flagged]
    assert rival["best"]["cost"] == approx(3.5 * flagged.sum() + (25 + missed).sum())
    plain = mc.load(frame, score=["score", "challenger_score"])
    upright = mc.evaluate(plain, mc.Scenario(FRAUD_COSTS)).to_dict()["models"][1]
    for key in ("saving", "expected_saving", "roc_auc_p_value", "average_precision"):
        assert flat(rival[key]) == approx(flat(upright[key]))


def test_where_the_main_model_is_backwards_the_remedy_turns_only_that_one():
    frame = pd.read_csv(FRAUD)[:6000].assign(score=lambda f: -f.score)
    both = {"score": ["score", "challenger_score"]}
    found = {f.code: f.message for f in mc.evaluate(mc.load(frame, **both)).findings}
    assert "--lower-is-positive" in found["rival_reversed"]
    assert "turn “challenger_score” back with --reverse" in found["rival_reversed"]
    mended = mc.load(frame, **both, lower_is_positive=True, reverse="challenger_score")
    assert not {"rival_reversed", "score_reversed"} & set(codes(mc.evaluate(mended)))


@pytest.mark.parametrize(("name", "cause"), [("score", "main model"), ("amount", "not a rival")])
def test_only_a_rival_can_be_reversed(name, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.load(FRAUD, score=["score", "challenger_score"], reverse=name)
