"""Groups and advice that read as an analyst expects."""

import numpy as np
import pandas as pd

import metrics_core as mc
from metrics_core.analysis.grouping.groups import by_value
from metrics_core.evaluation.across.segments import breakdown, segment_groups
from metrics_core.present.words import breakdowns, buffers


def test_whole_numbers_that_are_codes_are_groups():
    few, many = np.repeat(np.arange(101, 125), 5), np.repeat(np.arange(1001, 1041), 25)
    assert by_value(pd.Series(few, name="x")).labels == tuple(map(str, range(101, 125)))
    assert by_value(pd.Series(many, name="StoreID")).labels[:2] == ("1001", "1002")
    assert by_value(pd.Series(many, name="paid")).labels[0].startswith("under")


def test_the_chart_starts_on_the_measure_in_the_headline():
    rows = [("a", 1, 0.9), ("a", 0, 0.9), ("b", 1, 0.9), ("b", 0, 0.1)] * 50
    rows += [("a", 0, 0.1), ("b", 0, 0.1)] * 500
    predictions = mc.load(
        pd.DataFrame(rows, columns=["area", "y", "score"]), actual="y", segment="area"
    )
    report = mc.evaluate(predictions)
    whole = breakdown(report, segment_groups(predictions)[0])
    assert breakdowns.leading_measure(report, whole) == "false_alarm_rate"


def test_a_buffer_that_would_go_below_zero_stops_there():
    table = pd.DataFrame({"actual": [0, 0, 3, 4, 5, 6], "forecast": [0.5, 1.5, 5, 6, 7, 8]})
    costs = [mc.Cost("under", 1), mc.Cost("over", 5)]
    report = mc.evaluate(mc.load(table, task="regression"), mc.Scenario(costs=costs))
    assert (report.best_offset, report.made_negative) == (-2, 2)
    assert "Stop at zero" in buffers.recommendation(report)[1]
    assert report.recommended.policy.apply(table).tolist() == [0, 0, 3, 4, 5, 6]
