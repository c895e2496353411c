"""A stakeholder's own figures, and their saving when many pages ask for one at once."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from itertools import islice
from threading import Event

import metrics_core as mc
from metrics_core.analysis.choose.estimate import estimate
from pages.ui.meeting import own_costs


def test_a_meeting_waits_for_its_estimates_and_only_a_crowd_goes_without(monkeypatch):
    done = Event()

    def panel_data(report, estimated=True):
        assert not estimated or done.wait(60)
        return {"estimated": estimated}

    monkeypatch.setattr(own_costs, "panel_data", panel_data)
    monkeypatch.setattr(own_costs, "beyond_the_pool", lambda report: "")
    with ThreadPoolExecutor(20) as pool:
        asked = [pool.submit(own_costs._priced, None, is_shared=False) for _ in range(20)]
        at_once = [one.result()["estimated"] for one in islice(as_completed(asked, 60), 12)]
        done.set()
    assert at_once == [False] * 12
    assert sum(one.result()["estimated"] for one in asked) == 8


def test_a_finished_estimate_outlasts_an_edit_to_another_line(fraud):
    base = mc.Scenario([mc.Cost("flagged", 3.5, name="Review"), mc.Cost("fn", 90, name="Miss")])
    review, miss = base.costs
    answers = (True, False, True, False, True)
    found = estimate(mc.evaluate(fraud, base).sweep, base, (miss, "each"), answers)

    def submitted_after(edited):
        own = own_costs.OwnCosts("key", base=base, asked=(miss.id, "each"), answers=answers)
        own.estimated = found
        own.take(replace(base, costs=edited), base, ())
        own.use_estimate()
        return {line.name: line.each for line in own.changes}

    assert submitted_after([replace(review, each=5), miss]) == {
        "Review": 5,
        "Miss": found.suggestion,
    }
    assert submitted_after([review, replace(miss, each=7)]) == {"Miss": 7}
