"""What is kept for the next file, and when a choice changes."""

import pandas as pd

import metrics_core as mc
from metrics_core.decision.carrying import carried_scenario, next_reading, priced_for
from metrics_core.ingest import open_table

MAY = pd.DataFrame(
    {
        "bad": [1, 0, 0, 1],
        "points": [510, 700, 640, 580],
        "other": [3, 9, 8, 1],
        "loan": [5, 6, 7, 8],
    }
)
CHOSEN = {"score": "points", "amount": "loan", "lower_is_positive": True}
COSTS = mc.Scenario([mc.Cost("fn", 2, per_amount=0.5, name="Loss")], threshold=600, prevalence=0.1)


def test_the_next_file_keeps_the_whole_reading():
    may, june = mc.load(MAY, **CHOSEN), open_table(MAY.assign(loan=9))
    options, dropped = next_reading(may, june)
    after = mc.load(june, **options)
    assert (after.lower_is_positive, after.amount.tolist(), dropped) == (True, [9] * 4, [])
    assert carried_scenario(COSTS, may, after) == (COSTS, [])
    assert next_reading(may, open_table(MAY.assign(bad=[2, 1, 1, 2]))) is None
    assert next_reading(may, open_table(MAY.drop(columns="points"))) is None


def test_what_the_next_file_lacks_is_named():
    june = open_table(MAY.drop(columns="loan"))
    options, (dropped,) = next_reading(mc.load(MAY, **CHOSEN), june)
    scenario, (unpriced,) = priced_for(COSTS, mc.load(june, **options))
    assert "“loan”" in dropped and "“Loss”" in unpriced
    assert [(line.each, line.per_amount) for line in scenario.costs] == [(2, 0)]


def test_a_threshold_belongs_to_its_score_and_a_rate_to_its_class():
    def left(**changes):
        scenario, _ = carried_scenario(
            COSTS, mc.load(MAY, **CHOSEN), mc.load(MAY, **CHOSEN | changes)
        )
        return scenario.threshold, scenario.prevalence

    assert left(score="other") == (None, 0.1)
    assert left(positive=0) == (None, None)
    assert left(lower_is_positive=False) == (600, 0.1)


def test_a_file_that_gains_a_score_or_more_classes_is_not_forced_into_the_old_reading():
    before = mc.load(MAY.assign(predicted=[1, 0, 1, 1]), actual="bad")
    june = open_table(MAY.assign(predicted=[1, 0, 1, 1], prob=[0.9, 0.1, 0.6, 0.7]))
    assert mc.load(june, **next_reading(before, june)[0]).model.name == "prob"
    assert next_reading(before, open_table(MAY.assign(bad=[0, 1, 2, 2], predicted=1))) is None
