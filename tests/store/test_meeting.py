"""Proposals, responses and decisions, and who may do what."""

import hashlib
import json
from dataclasses import replace
from datetime import date, timedelta

import pytest
import sqlalchemy as sa

import metrics_core as mc
from metrics_core.analysis.choose.estimate import estimate
from metrics_core.decision.record import Record
from metrics_core.present.exports.record_page import record_page
from metrics_core.present.panel import with_edits
from metrics_core.present.words import meeting as wording
from metrics_core.scenario import Proposal
from metrics_core.store import Conflict, Visit, meeting
from metrics_core.store.visit import Closed
from tests.support import DATA, FRAUD, FRAUD_COSTS

pytestmark = pytest.mark.on_both

LATER = date.today() + timedelta(30)
THREE = [mc.Scenario.read(DATA / f"{n}.json") for n in ("finance", "operations", "customer_care")]


def put_forward(store, project, threshold):
    report = mc.evaluate(store.predictions(project), project.scenario)
    before = store.meeting_of(project.id).motion
    store.put_forward(project.id, report, report.at(threshold), before and before.id)
    return store.meeting_of(project.id).motion.id


def test_a_proposal_holds_only_its_changes_and_follows_corrections(store, project, visitor):
    visitor("ops").propose(Proposal.of(THREE[1], project.scenario))
    review, chargeback = project.scenario.costs
    corrected = [replace(review, each=4, name="Manual review"), replace(chargeback, each=40)]
    store.save(replace(project, scenario=mc.Scenario(corrected)))
    seen = store.meeting_of(project.id)
    assert len(seen.proposals[0].proposal.changes) == 1
    (costs,) = [scenario.costs for scenario in seen.scenarios().values()]
    assert [(line.name, line.each) for line in costs] == [("Manual review", 9), ("Chargeback", 40)]


@pytest.mark.parametrize(
    "base",
    [
        [mc.Cost("flagged", 3.5), mc.Cost("fn", 25, 1)],
        [mc.Cost("fn", 25), mc.Cost("fn", 0, 1), mc.Cost("tn", 7)],
        [mc.Cost("tp", 5, id="flagged-review")],
    ],
)
def test_a_proposal_file_costs_the_same_whatever_lines_the_analyst_has(fraud, base):
    ours = mc.Scenario(base)
    costs = [mc.evaluate(fraud, Proposal.of(file, ours).on(ours)).best.cost for file in THREE]
    assert costs == [12_784.42, 24_005.98, 30_785.08]


def test_whether_the_disagreement_matters(fraud):
    free, capped = (
        mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, capacity=c), THREE) for c in (None, 400)
    )
    assert wording.disagreement(free)[0].startswith(
        "The disagreement matters, and “Lost goodwill” drives it"
    )
    assert wording.disagreement(capped)[0].startswith("The disagreement hardly matters")
    assert wording.side_by_side(free).rows[1][:4] == [
        "Operations",
        "9 *",
        "its amount plus 25",
        "–",
    ]


def test_the_comparison_says_what_its_shares_and_its_budget_rest_on(fraud):
    def said(costs, **limits):
        views = [mc.Scenario([mc.Cost("flagged", each), *costs]) for each in (3, 9)]
        report = mc.evaluate(fraud, mc.Scenario(views[0].costs, **limits), views)
        assert "gives up the largest share" in wording.disagreement(report)[1]
        return wording.how_compared(report)

    assert said([mc.Cost("fn", 200)]).endswith("as a share of their own cost.")
    with_gains = said([mc.Cost("tp", -200)], budget=9000)
    assert "not of their profit" in with_gains and "keeps to the budget" in with_gains


@pytest.mark.parametrize(("position", "truth"), [(0, 1.2), (0, 20), (1, 0.3), (2, 15)])
def test_five_answers_bound_a_lines_value(fraud, position, truth):
    costs = mc.Scenario([*FRAUD_COSTS, mc.Cost("fp", 0)]).costs
    line, curve = costs[position], mc.evaluate(fraud).sweep
    review, share, goodwill = (truth if n == position else v for n, v in enumerate((3.5, 1, 0)))
    answers, figure = [], (line, "per_amount" if position == 1 else "each")
    while trade := (found := estimate(curve, mc.Scenario(costs), figure, answers)).next_trade:
        spent = review * (trade.false_alarms + trade.caught) + goodwill * trade.false_alarms
        answers.append(25 * trade.caught + share * trade.amount_caught > spent)
    assert 3 <= len(answers) <= 5
    assert found.low <= truth <= found.high <= 3 * found.low
    assert found.low <= found.suggestion <= found.high


def test_a_visitor_alters_only_their_own_proposal_even_under_anothers_name(store, project, visitor):
    visitor("a").propose(Proposal("Finance", reason="first"))
    visitor("b").propose(Proposal("Finance", reason="other"))
    visitor("analyst:finance").propose(Proposal("Finance", reason="third"))
    store.enter_proposal(project.id, Proposal("Finance", reason="in the room"))
    visitor("a").propose(Proposal("Finance", reason="revised"))
    seen = store.meeting_of(project.id).scenarios().values()
    assert [s.reason for s in seen] == ["revised", "other", "third", "in the room"]
    assert len({s.name for s in seen}) == 4


def test_a_personal_key_gives_its_owners_entries_and_no_others(store, project, visitor, fraud):
    finance, care, phone = visitor("a"), visitor("b"), visitor("phone")
    finance.propose(Proposal("Finance", reason="first"))
    care.respond(put_forward(store, project, 0.2), "Care", True)
    store.enter_proposal(project.id, Proposal("Legal", reason="in the room"))
    elsewhere = Visit(
        store, store.set_shared(store.create("B", fraud, mc.Scenario()).id, True).link, "a"
    )
    in_the_room = visitor("anyone")
    in_the_room.owner = "analyst:legal"  # anyone can work this one out from the name
    for wrong in (
        "",
        "é",
        finance.personal_key[:-1],
        finance.owner,
        elsewhere.personal_key,
        in_the_room.personal_key,
    ):
        assert not phone.carry_on(wrong)
    assert phone.owner == visitor("phone").owner

    assert phone.carry_on(finance.personal_key)
    phone.propose(Proposal("Finance", reason="revised"))
    seen = store.meeting_of(project.id).scenarios().values()
    assert [s.reason for s in seen] == ["revised", "in the room"]
    assert phone.carry_on(care.personal_key)
    assert phone.owner == care.owner
    record = store.record(project.id, store.meeting_of(project.id).motion.id, "Analyst", LATER)
    assert finance.owner not in record.to_json()
    assert care.owner not in record.to_json()


def test_a_personal_key_dies_with_the_link(store, project, visitor):
    visitor("a").propose(Proposal("Finance"))
    key = visitor("a").personal_key
    store.set_shared(project.id, False)
    link = store.set_shared(project.id, True).link
    with pytest.raises(Closed):
        visitor("phone").carry_on(key)
    assert not Visit(store, link, "phone").carry_on(key)
    assert Visit(store, link, "phone").carry_on(Visit(store, link, "a").personal_key)


def test_a_figure_that_is_stood_by_no_longer_follows_the_analyst(store, project, visitor, fraud):
    base = project.scenario
    review, chargeback = base.costs
    visitor("a").propose(Proposal.of(THREE[0], base, held=[review.id]))
    seen = store.meeting_of(project.id)
    together = mc.evaluate(fraud, project.scenario, list(seen.scenarios().values()))
    row = wording.side_by_side(together, seen.own_lines()).rows[0]
    assert row[:3] == ["Finance", "3.50 *", "its amount plus 25"]
    explored = [replace(review, each=20), replace(chargeback, each=40)]
    store.save(replace(project, scenario=mc.Scenario(explored)))
    (finance,) = store.meeting_of(project.id).scenarios().values()
    assert [line.each for line in finance.costs] == [3.5, 40]


def test_a_link_is_unguessable_and_gives_one_project(store, project, fraud, visitor):
    other = store.set_shared(store.create("Other", fraud, project.scenario).id, True)
    assert len(project.link) >= 32
    assert project.link != other.link
    assert visitor("a").project().name == "Fraud"
    with pytest.raises(Conflict):
        visitor("a").respond(put_forward(store, other, 0.2), "Finance", True)
    for guess in ("", project.id, project.link[:-1], "%", "' OR 1=1 --"):
        with pytest.raises(Closed):
            Visit(store, guess, "a").read()


def test_revoking_ends_a_visit_for_good(store, project, visitor):
    visit, motion = visitor("a"), put_forward(store, project, 0.2)
    visit.propose(Proposal("Finance"))
    store.set_shared(project.id, False)
    store.set_shared(project.id, True)
    for action in (
        visit.read,
        lambda: visit.propose(Proposal("F")),
        lambda: visit.respond(motion, "F", True),
    ):
        with pytest.raises(Closed):
            action()
    assert len(store.meeting_of(project.id).proposals) == 1


def test_lengths_and_numbers_are_limited(store, project, visitor, monkeypatch):
    motion, base = put_forward(store, project, 0.2), project.scenario
    monkeypatch.setattr(meeting, "MOST_PEOPLE", 1)
    visitor("a").propose(Proposal("One"))
    visitor("a").respond(motion, "One", True)
    for action, cause in [
        (lambda: Proposal(" "), "Give a name"),
        (lambda: Proposal("x" * 81), "Shorten it to 80"),
        (lambda: Proposal("x", reason="x" * 2001), "Shorten it to 2,000"),
        (
            lambda: Proposal.of(mc.Scenario([mc.Cost("tn", 1)] * 11, name="x"), base),
            "10 cost lines",
        ),
        (
            lambda: visitor("a").propose(Proposal("x", (mc.Cost("under", 1, id="u"),))),
            "predicted numbers",
        ),
        (lambda: visitor("a").respond(motion, "x", True, "x" * 2001), "Shorten it to 2,000"),
        (lambda: visitor("b").propose(Proposal("Two")), "already 1 proposals"),
        (lambda: visitor("b").respond(motion, "Two", True), "already 1 responses"),
    ]:
        with pytest.raises(mc.InputError, match=cause):
            action()
    seen = store.meeting_of(project.id)
    assert (len(seen.proposals), len(seen.responses)) == (1, 1)


def test_a_change_voids_acceptances_and_a_repeat_does_not(store, project, visitor):
    first = put_forward(store, project, 0.2)
    visitor("a").respond(first, "Finance", True)
    assert put_forward(store, project, 0.2) == first
    second = put_forward(store, project, 0.3)
    assert [response.counts for response in store.meeting_of(project.id).responses] == [False]
    for stale in (
        lambda: visitor("b").respond(first, "Late", True),
        lambda: store.record(project.id, first, "Analyst", LATER),
        lambda: store.put_forward(
            project.id,
            r := mc.evaluate(store.predictions(project), project.scenario),
            r.best,
            first,
        ),
    ):
        with pytest.raises(Conflict):
            stale()
    assert store.record(project.id, second, "Analyst", LATER).responses[0].void


def test_a_record_does_not_put_the_analysts_figure_in_a_stakeholders_mouth(store, project, visitor):
    review, chargeback = project.scenario.costs
    visitor("ops").propose(Proposal("Operations", (replace(review, each=9),)))
    agreed = mc.Scenario([review, replace(chargeback, each=40)])
    report = mc.evaluate(store.predictions(project), agreed)
    store.put_forward(project.id, report, report.best, None)
    store.save(replace(project, scenario=mc.Scenario([review, replace(chargeback, each=60)])))
    record = store.record(project.id, store.meeting_of(project.id).motion.id, "Analyst", LATER)
    (proposal,) = record.proposals
    assert ([line.each for line in proposal.costs], list(proposal.stands_by)) == (
        [9, 25],
        [review.id],
    )
    assert ">Review: 9<" in record_page(record)


def test_a_record_holds_everything_and_never_changes(store, project, visitor, fraud):
    for file in THREE:
        visitor(file.name).propose(Proposal.of(file, project.scenario))
    store.set_aside(project.id, 2, True)
    motion = put_forward(store, project, 0.017)
    visitor("Finance").respond(motion, "Finance", False, "Too many")
    record = store.record(project.id, motion, "Analyst", LATER, "Cheapest")
    assert record.file.sha256 == hashlib.sha256(FRAUD.read_bytes()).hexdigest()
    assert (record.policy.threshold, record.outcomes.cost, record.review_date) == (
        0.017,
        12_784.42,
        LATER,
    )
    assert record.expected.saving == mc.evaluate(fraud, project.scenario).expected.saving
    assert [(len(p.costs), p.set_aside) for p in record.proposals] == [
        (2, False),
        (2, True),
        (3, False),
    ]
    assert (record.responses[0].comment, "self-declared" in record.names) == ("Too many", True)

    for late in (
        lambda: visitor("b").respond(motion, "Late", True),
        lambda: store.record(project.id, motion, "A", LATER),
    ):
        with pytest.raises(Conflict, match="already been recorded"):
            late()
    with (
        store.database.transaction(write=True) as db,
        pytest.raises(sa.exc.DBAPIError, match="never changes"),
    ):
        db.connection.exec_driver_sql("UPDATE decisions SET record = '{}'")
    store.save(replace(project, scenario=mc.Scenario([mc.Cost("fp", 1)])))
    later = store.record(project.id, put_forward(store, project, 0.2), "Analyst", LATER)
    assert (later.number, later.supersedes, later.responses) == (2, 1, ())
    assert [r.to_json() for r in store.decisions(project.id)] == [record.to_json(), later.to_json()]


def test_a_threshold_picked_from_the_file_is_promised_less_than_it_saved_there(fraud):
    report = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))
    allowance = report.expected.cost - 12_784.42
    assert allowance > 0
    assert report.uncertainty.expected_at(report.at(0.193)).saving == pytest.approx(
        54_571.21 - 33_593.59 - allowance
    )
    assert report.uncertainty.expected_at(report.current).saving_interval == (0, 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kind": None}, "not a decision record"),
        ({"format": 4}, "format 4"),
        ({"rule": None}, "damaged"),
        ({"rule": {"rule": "threshold", "threshold": "high"}}, "damaged"),
        ({"outcomes": []}, "damaged"),
        ({"date": "soon"}, "damaged"),
    ],
)
def test_a_damaged_record_is_refused(store, project, change, cause):
    record = store.record(project.id, put_forward(store, project, 0.2), "Analyst", LATER)
    with pytest.raises(mc.InputError, match=cause):
        Record.from_json(json.dumps(record.to_dict() | change))


def test_one_project_cannot_set_aside_anothers_proposal(store, project, visitor, fraud):
    visitor("a").propose(Proposal("Finance"))
    (entry,) = store.meeting_of(project.id).proposals
    store.set_aside(store.create("Other", fraud, project.scenario).id, entry.id, True)
    assert list(store.meeting_of(project.id).scenarios()) == [entry.id]


def test_a_review_cannot_be_in_the_past(store, project):
    with pytest.raises(mc.InputError, match="has passed"):
        store.record(project.id, put_forward(store, project, 0.2), "Analyst", date(2020, 1, 1))


def test_only_the_analysts_panel_changes_the_limits():
    edits, base = {"costs": [], "limits": {"capacity": 9}}, mc.Scenario(capacity=400)
    assert [with_edits(base, edits, analyst=who).capacity for who in (False, True)] == [400, 9]


def calls(each):
    return [mc.Cost("flagged", each), mc.Cost("tp", -200)]


@pytest.mark.parametrize("rule", ["threshold", "per_case"])
def test_a_budget_holds_by_everyones_figures(fraud, rule):
    terms = mc.Scenario(calls(5), budget=2400, rule=rule)
    views = [mc.Scenario(calls(each)) for each in (2, 12)]
    agreement = mc.evaluate(fraud, terms, views).agreement
    for stand, view in zip(agreement.proposals, views, strict=True):
        assert stand.best.cost == mc.evaluate(fraud, terms.with_costs_of(view)).recommended.cost
    cheap, dear = (stand.best.flagged for stand in agreement.proposals)
    assert 2400 / 5 < cheap <= 2400 / 2 and dear <= 2400 / 12
    assert 150 < agreement.compromise.flagged <= 2400 / 12


def test_a_budget_that_someones_figures_cannot_meet_is_named(fraud):
    views = [mc.Scenario(calls(each), name=name) for each, name in ((2, "Sales"), (50, "Finance"))]
    report = mc.evaluate(fraud, mc.Scenario(calls(5), budget=5000, min_recall=0.5), views)
    assert 100 < report.agreement.compromise.flagged <= 1000
    assert "By those of Finance, the compromise exceeds the budget" in wording.how_compared(report)


def test_a_large_share_of_someones_profit_always_matters(fraud):
    views = [
        mc.Scenario([mc.Cost("flagged", each), mc.Cost("tp", -10)], name=str(each))
        for each in (3, 6)
    ]
    report = mc.evaluate(fraud, views[0], views)
    stands = report.agreement.proposals
    assert max(stand.regret for stand in stands) < 0.05
    assert max(stand.given_up / -stand.best.cost for stand in stands) > 0.05
    assert wording.disagreement(report)[0].startswith("The disagreement matters")


def test_the_record_keeps_the_question_that_was_answered(store, project, visitor):
    asked = put_forward(store, project, 0.1)
    visitor("a").respond(asked, "Finance", True)
    store.save(replace(project, question="Shall we close the review team?"))
    assert store.record(project.id, asked, "Analyst", LATER).question == project.question
    again = put_forward(store, project, 0.2)
    store.save(replace(store.project(project.id), question="A third question"))
    assert put_forward(store, project, 0.2) != again


def test_an_objection_that_nobody_has_read_holds_up_the_record(store, project, visitor):
    motion = put_forward(store, project, 0.1)
    visitor("a").respond(motion, "Operations", True)
    read = store.meeting_of(project.id).responses
    visitor("a").respond(motion, "Operations", False)
    with pytest.raises(Conflict, match="Operations just objected"):
        store.record(project.id, motion, "Analyst", LATER, "Everyone agreed", read=read)
    read = store.meeting_of(project.id).responses
    visitor("b").respond(motion, "Finance", True)
    assert store.record(project.id, motion, "Analyst", LATER, read=read).number == 1
