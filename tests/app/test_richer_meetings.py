"""Assumptions, two actions, per-case rules, profit and limits alone, from proposal to record."""

from dataclasses import replace
from datetime import date

import pytest

import metrics_core as mc
from metrics_core.decision.record import Record
from metrics_core.present.exports.record_page import record_page
from metrics_core.present.exports.reply import CLOSING, OPENING, read_pasted
from metrics_core.present.words import cost_lines
from metrics_core.scenario import Assumption, Proposal
from metrics_core.scenario.proposal import parts
from metrics_core.store import Store, Visit
from tests.app.test_projects_and_meeting import opened
from tests.support import FRAUD

RIGHT, MARGIN = Assumption("A reviewer is right", 0.875), Assumption("Margin", 0.2)
FEE = Assumption("The fee", 25)
TWO = mc.Scenario(
    [
        mc.Cost("flagged", 3, name="Review", action="review"),
        mc.Cost("fn", 0, 1, "Fraud", column="amount"),
        mc.Cost("fn", 1, name="Fee", times=[FEE.name]),
        mc.Cost("tp", 2, 1, "Passed", action="review", unless=[RIGHT.name]),
        mc.Cost("fp", 0, 1, "Sale", action="decline", times=[MARGIN.name]),
    ],
    words=mc.Words("payment", "fraud", "good customer", "review", "£"),
    assumptions=[RIGHT, MARGIN, FEE],
    actions=["review", "decline"],
    capacity=500,
)
PROFIT = mc.Scenario(
    [mc.Cost("flagged", 3, name="Call"), mc.Cost("tp", 0, -1, "Kept", times=[RIGHT.name])],
    assumptions=[RIGHT],
)


def share(fraud, scenario):
    store = Store()
    return store, store.set_shared(store.create("Job", fraud, scenario).id, True)


def recorded(page, store, project):
    page.widget("text_input", "Recorded by").set_value("Analyst")
    assert "Decision 1 was recorded" in page.click("Record the decision").text
    (record,) = store.decisions(project.id)
    assert Record.from_json(record.to_json()) == record
    return record


@pytest.mark.parametrize("scenario", [TWO, replace(TWO, rule="per_case"), PROFIT])
def test_an_assumption_goes_from_a_proposal_to_the_record(fraud, scenario):
    store, project = share(fraud, scenario)
    for name, value in (("Risk", 0.5), ("Sales", 0.875)):
        Visit(store, project.link, name).propose(Proposal(name, (replace(RIGHT, value=value),)))
    page = opened(project=project.id).go("agree")
    assert "50% *" in page.text
    assert "87.5% *" in page.text
    page.go("decide").set("selectbox", RIGHT.name, "50%").click("Put this forward")
    theirs = scenario.with_figure((RIGHT, "value"), 0.5)
    middle = mc.evaluate(fraud, scenario, [theirs, scenario]).agreement.compromise

    phone = opened(share=project.link)
    assert middle.policy.sentence(mc.evaluate(fraud, scenario).words) in phone.run().text
    assert ("makes a profit of" in phone.text) == (scenario is PROFIT)
    phone.click("Give my own figures")
    phone.test.session_state[f"estimate-{project.id}"] = True
    hard = phone.run().widget("selectbox", "Which cost is hard to put a figure on?")
    assert RIGHT.name in hard.options
    record = recorded(page, store, project)
    assert (record.policy, record.agreed.assumptions) == (middle.policy, theirs.assumptions)
    assert record.proposals[0].stands_by == (RIGHT.id,)
    printed = record_page(record)
    assert "A reviewer is right: 50%" in printed
    assert (", and gain about" in printed) == (scenario is PROFIT)
    assert ("The score from which to act" in printed) == (scenario.rule == "per_case")
    if middle.actions:
        mild, strong = middle.actions
        assert f"Review {mild.cases:,} payments and decline {strong.cases:,}" in printed


def test_limits_alone_can_be_decided_with_two_typed_cuts(fraud):
    store, project = share(fraud, mc.Scenario(actions=["test", "treat"], min_recall=0.5))
    assert "add a cost" in opened(share=project.link).text
    Visit(store, project.link, "a").propose(Proposal("Clinic", reason="Too many tests"))
    page = opened(project=project.id).go("agree")
    assert "Too many tests" in page.text
    page.go("decide").set("radio", "Threshold", "Another threshold")
    page.widget("text_input", "The threshold to test").set_value("0,1")
    page.widget("text_input", "The threshold to treat").set_value("0.5")
    page.click("Put this forward")
    scores = fraud.model.values
    tested, treated = ((scores >= 0.1) & (scores < 0.5)).sum(), (scores >= 0.5).sum()
    assert f"Test {tested} cases and treat {treated}" in opened(share=project.link).text
    record = recorded(page, store, project)
    assert (record.policy.cuts, record.outcomes.cost) == ((0.1, 0.5), None)
    assert "too small" not in record_page(record)


def test_a_figure_is_not_multiplied_by_what_its_owner_never_saw(fraud):
    store, project = share(fraud, PROFIT)
    call, kept = PROFIT.costs
    changes = replace(call, each=9), replace(kept, per_amount=-0.5)
    Visit(store, project.link, "a").propose(Proposal("Sales", changes))
    lines = [replace(call, times=[FEE.name], spend=True), replace(kept, times=[])]
    store.save(replace(project, scenario=mc.Scenario(lines, assumptions=[FEE])))
    meeting = store.meeting_of(project.id)
    (theirs,) = meeting.scenarios().values()
    assert theirs.costs == (replace(call, each=9, spend=True), lines[1])

    report = mc.evaluate(fraud, meeting.project.scenario)
    store.put_forward(project.id, report, report.best, None)
    record = store.record(project.id, store.meeting_of(project.id).motion.id, "A", date.max)
    assert record.proposals[0].lapsed == (changes[1],)
    assert "for earlier costs, and not counted" in record_page(record)


def test_a_reply_with_assumptions_is_read_back_exactly():
    sent = TWO.with_figure((RIGHT, "value"), 0.62).with_figure((FEE, "value"), -1200.5)
    sent = sent.with_figure((TWO.costs[3], "each"), 4)
    said = {part.id: cost_lines.sentence(part, TWO.words) for part in parts(sent)}
    lines = [f"Assumption {n} of 3: {said[a.id]}." for n, a in enumerate(sent.assumptions, 1)]
    lines += [f"Cost {n} of 5, {c.name}: {said[c.id]}." for n, c in enumerate(sent.costs, 1)]
    message = "\n".join([OPENING, "Name: Risk", *lines, CLOSING])
    (read,) = read_pasted(message, TWO)
    assert parts(read) == parts(sent)
    assert [part.name for part in Proposal.of(read, TWO).changes] == [
        "Passed",
        RIGHT.name,
        FEE.name,
    ]
    for wrong in (message.replace("62%", "0.62"), message.replace(lines[1], "")):
        with pytest.raises(mc.InputError, match=r"(?i)assumption"):
            read_pasted(wrong, TWO)


def test_a_column_that_a_cost_picks_later_is_saved(app):
    page = app("fraud").go("projects").click("Save the project")
    project, rows = page.work.project, mc.load(FRAUD, amount="amount", keep=["country_risk"])
    column = rows.kept["country_risk"].map(len).astype(float)
    scenario = replace(project.scenario, costs=[mc.Cost("fn", 0, 1, column="size")])
    with pytest.raises(mc.InputError, match="Add that column"):
        Store().save(replace(project, scenario=scenario))
    other = opened(project=project.id)
    picked = replace(page.work.predictions, kept={"size": column})
    page.test.session_state["work"] = replace(page.work, report=mc.evaluate(picked, scenario))
    page.run()
    for tab in (other.run(), opened(project=project.id)):
        assert tab.work.report.problem.flag_nothing.cost == column[picked.actual.astype(bool)].sum()
