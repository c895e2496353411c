"""Every path of answers through “Help me estimate”."""

import math

import pytest

import metrics_core as mc
from metrics_core.analysis.choose.estimate import QUESTIONS, estimate
from metrics_core.ingest import open_table
from metrics_core.present.words import estimating
from metrics_core.samples import SAMPLES
from metrics_core.scenario import OUTCOMES

WITH_COSTS = [
    name for name, sample in SAMPLES.items() if any(c.on in OUTCOMES for c in sample.scenario.costs)
]


@pytest.mark.parametrize("name", WITH_COSTS)
def test_every_path_ends_in_a_figure_within_its_bounds(name):
    sample, ends = SAMPLES[name], []
    table = open_table(sample.content(), name=sample.file_name)
    report = mc.evaluate(mc.load(table, **sample.options), sample.scenario)
    scenario, words = report.scenario, report.words

    def walk(figure, answers):
        found = estimate(report.sweep, scenario, figure, answers)
        if found.next_trade:
            assert len(answers) < QUESTIONS
            assert " more " in estimating.either_or(found.next_trade, words, report.actions)
            for answer in (True, False):
                walk(figure, (*answers, answer))
        elif answers:
            said = estimating.estimated(found, words)
            assert found.low <= found.suggestion <= found.high
            assert ("above" in said) == (found.high == math.inf)
            assert estimating.suggested(found, words)
            assert mc.evaluate(report.predictions, found.filled_into(scenario)).prices
            ends.append(found)

    for figure in scenario.figures:
        walk(figure, ())
    assert len(ends) > len(scenario.figures)
