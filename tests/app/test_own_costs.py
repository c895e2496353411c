"""The saving in a stakeholder's headline, when many pages ask for one at once."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from threading import Event

from pages.ui.meeting import own_costs


def test_a_meeting_waits_for_its_estimates_and_only_a_crowd_goes_without(monkeypatch):
    done = Event()

    def panel_data(report, estimated=True):
        assert not estimated or done.wait(60)
        return estimated

    monkeypatch.setattr(own_costs, "panel_data", panel_data)
    with ThreadPoolExecutor(20) as pool:
        asked = [pool.submit(own_costs._priced, None, is_shared=False) for _ in range(20)]
        at_once = [one.result() for one in islice(as_completed(asked, 60), 12)]
        done.set()
    assert at_once == [False] * 12
    assert sum(one.result() for one in asked) == 8
