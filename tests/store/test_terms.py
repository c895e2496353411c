"""The draft and the published terms, and the cases that the random walks leave out."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

import metrics_core as mc
from metrics_core.decision.meeting import agreeing
from metrics_core.decision.meeting.publishing import overlaps
from metrics_core.present.words import changes, responses
from metrics_core.scenario import Proposal
from metrics_core.scenario.proposal import without
from metrics_core.store import Conflict, Standing, Store, Terms, Visit
from tests.store.test_meeting import put_forward
from tests.support import DATA, FRAUD_COSTS

pytestmark = pytest.mark.on_both

REVIEW, CHARGEBACK = mc.Scenario(FRAUD_COSTS).costs
GOODWILL = mc.Cost("fp", 15, name="Goodwill", id="own")


def draft(store, project, *lines):
    seen = store.project(project.id).working
    return store.save_draft(project.id, replace(seen, scenario=mc.Scenario(lines)), seen).working


def lines_of(store, project):
    (theirs,) = store.meeting_of(project.id).scenarios().values()
    return [(line.name, line.on, line.each) for line in theirs.costs]


def test_a_draft_is_private_once_anyone_else_is_involved(store, fraud):
    project = store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS))
    alone = draft(store, project, replace(REVIEW, each=4))
    assert (store.project(project.id).published, store.project(project.id).draft) == (alone, None)
    store.enter_proposal(project.id, Proposal("Finance"))
    tried = draft(store, project, replace(REVIEW, each=20))
    assert lines_of(store, project) == [("Review", "flagged", 4)]
    assert changes.differences(alone, tried, mc.Words()) == ["Review: from 4 to 20."]
    assert store.save(replace(store.project(project.id), name="Renamed")).draft == tried
    with pytest.raises(Conflict):
        store.publish(project.id, alone)
    assert store.set_shared(project.id, True).published == tried


def test_two_tabs_keep_each_others_changes_to_different_parts(store, project):
    seen, tried = project.working, draft(store, project, REVIEW)
    both = store.save_draft(project.id, replace(seen, question="Which?"), seen)
    assert both.draft == Terms(tried.scenario, "Which?")
    with pytest.raises(Conflict):
        store.save_draft(project.id, replace(seen, scenario=mc.Scenario([CHARGEBACK])), seen)


def test_a_figure_keeps_its_meaning_and_its_owner_is_told(store, project, visitor):
    visitor("a").propose(Proposal("Operations", (replace(REVIEW, each=12),)))
    lines = replace(REVIEW, on="fn"), replace(CHARGEBACK, each=40)
    store.publish(project.id, draft(store, project, *lines))
    assert lines_of(store, project) == [
        ("Review", "fn", 3.5),
        ("Chargeback", "fn", 40),
        ("Review", "flagged", 12),
    ]
    seen = visitor("a").read()
    (entry,) = seen.proposals
    said = changes.moved(entry.starting, seen.project.scenario, entry.proposal.changes, mc.Words())
    assert said == [
        "Removed “Review”: Each check costs 3.50. Yours stays at 12.",
        "Chargeback: from its amount plus 25 to its amount plus 40.",
        "Added “Review”: A missed real case costs 3.50.",
    ]


@pytest.mark.parametrize("same", [True, False])
def test_the_analyst_says_whether_two_names_are_one_cost(store, project, visitor, same):
    visitor("a").propose(Proposal("Care", (GOODWILL,)))
    terms = draft(store, project, mc.Cost("fp", 10, name="Complaints"))
    (asked,) = overlaps(store.meeting_of(project.id), terms.scenario)
    assert (asked.names, asked.likely) == (("Care",), False)
    store.publish(project.id, terms, [asked.pair] * same)
    assert [each for *_, each in lines_of(store, project)] == ([15] if same else [10, 15])


def test_review_added_back_without_a_name_is_paid_once(store, project, visitor):
    visitor("a").propose(Proposal("Operations", (replace(REVIEW, each=9),)))
    store.publish(project.id, draft(store, project, CHARGEBACK))
    store.publish(project.id, draft(store, project, CHARGEBACK, mc.Cost("flagged", 4, id="new")))
    assert lines_of(store, project) == [("Chargeback", "fn", 25), ("", "flagged", 9)]


def test_a_line_that_was_put_forward_and_then_adopted_is_offered_once(store, project, visitor):
    visitor("a").propose(Proposal("Care", (GOODWILL,)))
    report = mc.evaluate(store.predictions(project), mc.Scenario([REVIEW, GOODWILL]))
    store.put_forward(project.id, report, report.best, None)
    adopted = mc.Cost("fp", 10, name="Lost goodwill")
    store.publish(project.id, draft(store, project, REVIEW, adopted))
    found = agreeing.choices(store.meeting_of(project.id))
    assert [[version.line.each for version in c.versions] for c in found] == [[3.5], [10, 15]]


def test_a_second_line_under_the_same_name_is_an_addition():
    base = mc.Scenario([REVIEW, CHARGEBACK])
    sent = mc.Scenario([*base.costs, mc.Cost("flagged", 2, name="Review")], name="Operations")
    assert [line.each for line in Proposal.of(sent, base).on(base).costs] == [3.5, 25, 2]


def test_the_next_person_keeps_only_what_they_typed():
    left = replace(REVIEW, each=9), replace(CHARGEBACK, per_amount=2), GOODWILL
    on_screen = left[0], replace(left[1], each=30), GOODWILL
    assert without(mc.Scenario(FRAUD_COSTS), on_screen, left) == (replace(CHARGEBACK, each=30),)


def test_namesakes_count_apart_only_when_the_analyst_says_so(store, project, visitor):
    motion = put_forward(store, project, 0.2)
    for device in "ab":
        visitor(device).respond(motion, "Alex", True)
    seen = store.meeting_of(project.id)
    assert responses.tally(seen).startswith("Accepted by 1,")
    store.rule_on(project.id, seen.responses[1].id, Standing.NAMESAKE)
    visitor("b").respond(motion, "Alex", False)
    assert responses.tally(store.meeting_of(project.id)) == "Accepted by 1, objected to by 1."
    with pytest.raises(Conflict, match="just changed"):  # it was read as an acceptance
        store.rule_on(project.id, seen.responses[1].id, Standing.SET_ASIDE)


def test_a_signed_in_name_is_one_person_and_no_key_stands_for_it(store, project, visitor):
    phone, laptop = (Visit(store, project.link, secret, user="ana") for secret in "ab")
    phone.propose(Proposal("The chief executive", reason="first"))
    laptop.propose(Proposal("Someone", reason="second"))
    assert [entry.proposal for entry in phone.read().proposals] == [Proposal("ana", (), "second")]
    assert not visitor("stranger").carry_on(phone.personal_key)


def test_two_clicks_at_once_save_one_project(store, fraud):
    with ThreadPoolExecutor(2) as pool:
        made = pool.map(lambda _: store.create("A", fraud, mc.Scenario(), once="click"), "12")
    assert len({project.id for project in made}) == len(store.all_projects()) == 1


def test_a_version_1_project_is_published_and_its_meeting_goes_on(tmp_path):
    store = Store(shutil.copytree(DATA / "released" / "store", tmp_path / "store"))
    (project,) = store.all_projects()
    before = store.meeting_of(project.id)
    assert (project.draft, before.in_force.policy) == (None, before.latest.policy)
    draft(store, project, mc.Cost("fp", 1))
    assert store.meeting_of(project.id).scenarios() == before.scenarios()
    record = store.record(project.id, before.motion.id, "Analyst", date.max)
    assert [(r.name, r.void) for r in record.responses] == [("Operations", False)]


def test_a_version_3_store_opens(tmp_path):
    store = Store(shutil.copytree(DATA / "store_v3", tmp_path / "store"))
    meeting = store.meeting_of(store.all_projects()[0].id)
    terms = meeting.project.published, meeting.project.draft
    assert [version.scenario.costs[0].each for version in terms] == [1, 20]
    assert [(r.name, r.standing, len(r.trail)) for r in meeting.responses] == [
        ("Operations", "counts", 1),
        ("operations", "merged", 2),
    ]
