"""The decision record, printed by Chromium."""

import re
from dataclasses import asdict, replace

import pytest

import metrics_core as mc
from metrics_core.decision.record import make_record
from metrics_core.present.exports.record_page import record_page
from metrics_core.samples import SAMPLES

STORY = replace(SAMPLES["fraud"].scenario, capacity=400, min_recall=0.2)
TEAMS = ["Finance", "Operations", "Customer care", "Risk", "Legal", "Sales", "Audit", "Payments"]
REASON = "Reviews at night are paid as overtime, and a third of them fall then."


def meeting(fraud, names, reason, why, extra=()):
    scenario = replace(STORY, costs=[*STORY.costs, *extra])
    review, *rest = scenario.costs
    proposals, responses = [], []
    for n, name in enumerate(names):
        added = [mc.Cost("fp", 15, name="Lost goodwill", id="goodwill")] * (n == 2)
        costs = [asdict(line) for line in (replace(review, each=3.5 + n), *rest, *added)]
        own = [review.id] * (n > 0) + ["goodwill"]
        proposals.append({"name": name, "reason": f"{reason} P{n}.", "costs": costs})
        proposals[-1]["stands_by"] = own
        said = {"accepts": n != 1, "comment": f"Fine until the spring review. C{n}."}
        said |= {"at": "2026-03-02T10:00:00", "void": False, "entered_by_analyst": n > 4}
        responses.append({"name": name, **said})
    return make_record(
        mc.evaluate(fraud, scenario),
        question="How many payments should we review?",
        recorded_by="Analyst",
        reason=why,
        proposals=proposals,
        responses=responses,
    )


def sheets(page):
    printed = (page.pdf(format=paper) for paper in ("A4", "Letter"))
    return [len(re.findall(rb"/Type /Page\b", pdf)) for pdf in printed]


@pytest.fixture
def opened(visit):
    def open_record(record):
        page = visit("about:blank", wait=False)
        page.set_content(record_page(record))
        return page

    return open_record


def test_an_ordinary_meeting_fits_one_sheet(opened, fraud):
    extra = [mc.Cost("fp", 2, name="Text message"), mc.Cost("tp", -4, name="Fee recovered")]
    page = opened(meeting(fraud, TEAMS, REASON, f"{REASON} {REASON}", extra))
    assert sheets(page) == [1, 1]
    assert page.locator("dt:text-is('Objected') + dd").inner_text() == "Operations"
    rows = page.locator(".appendix tbody td:nth-child(2)").all_inner_texts()
    assert rows[:3] == [
        "None",
        "Review: 4.50",
        "Review: 5.50; Lost goodwill: 15 for a false alarm",
    ]


def test_a_long_meeting_has_a_whole_first_page_and_loses_nothing(opened, fraud):
    names = [f"Regional office for card payments, number {n}" for n in range(30)]
    extra = [
        mc.Cost("fp", n + 1, name=f"A fee that the card scheme charges to its members, number {n}")
        for n in range(38)
    ]
    record = meeting(fraud, names, REASON * 2, "Because.\n" * 200 + "That is all.", extra)
    page = opened(record)
    everything, first = (page.locator(part).inner_text() for part in ("main", "dl"))
    assert all(entry.reason in everything for entry in record.proposals)
    assert all(entry.comment in everything for entry in record.responses)
    assert all(f"{line.name}: A false alarm costs {line.each:g}." in everything for line in extra)
    assert "That is all." in everything
    for part in (record.file.sha256, str(record.review_date), names[1], "At most 400", "21 more"):
        assert part in first

    # The appendix begins a new sheet: it and the first page take as many apart as together.
    together = sheets(page)
    style = page.add_style_tag(content=".appendix { display: none }")
    assert sheets(page) == [1, 1]
    style.evaluate("(node) => { node.textContent = 'main > :not(.appendix) { display: none }' }")
    assert [count + 1 for count in sheets(page)] == together
