"""The stakeholder's page: what it is sent, and what it says of a rule."""

import base64
import json
from dataclasses import replace

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.analysis.choose.estimate import estimate
from metrics_core.present.words import estimating, job_terms, rules
from metrics_core.scenario import Proposal
from metrics_core.store import Store, Visit
from tests.app.conftest import App
from tests.exports.test_pooling import COSTS, ROWS, TWO, assert_pooled, flagged_totals
from tests.store.test_meeting import put_forward
from tests.support import FRAUD_COSTS


@pytest.fixture
def shared():
    store = Store()
    rows = mc.load(ROWS, amount="amount")
    return store, store.set_shared(store.create("P", rows, mc.Scenario(COSTS, 0.2)).id, True)


def opened(project, **state):
    page = App()
    page.test.query_params["share"] = project.link
    for key, value in state.items():
        page.test.session_state[key] = value
    return page.run()


def panel_of(page):
    parts = (element.proto for element in page.test.get("bidi_component"))
    return json.loads(next(p.json for p in parts if p.component_name == "mountPanel"))["panel"]


def test_the_page_is_sent_only_pooled_totals_whatever_the_figures(shared):
    _, project = shared
    page, seen = opened(project), []
    for each in (0.7, 2, 5, 11, 23, 47):
        page.test.session_state["unsent"].own.changes = (
            replace(project.scenario.costs[0], each=each),
        )
        seen.append(flagged_totals(panel_of(page.run()))[0])
        assert panel_of(page)["costs"][0]["each"] == each
    assert_pooled([np.vstack(seen)])


def test_the_others_curves_turn_only_at_the_same_rules(shared):
    store, project = shared
    for each in (2, 17):
        line = replace(project.scenario.costs[0], each=each)
        Visit(store, project.link, str(each)).propose(Proposal(f"At {each}", (line,)))
    page = opened(project, others=True)
    pooled = set(flagged_totals(panel_of(page))[0][:, :2].sum(axis=1))
    traces = json.loads(page.test.get("plotly_chart")[0].proto.spec)["data"]
    assert {trace["x"][0] for trace in traces if trace["mode"] == "markers"} <= pooled
    line = np.frombuffer(base64.b64decode(traces[0]["x"]["bdata"]), np.float32)
    assert len(line) > 20 and set(line) <= pooled


@pytest.mark.parametrize("scenario", [mc.Scenario(COSTS), replace(TWO, rule="per_case")])
def test_a_project_with_every_kind_of_column_opens_and_warns_as_the_analysts_does(scenario):
    rng, size = np.random.default_rng(0), len(ROWS)
    frame = ROWS.assign(
        backwards=1 - ROWS.score,
        noise=rng.random(size),
        day=np.datetime64("2030-01-01") + rng.integers(0, 120, size),
        region=rng.choice(["north", "south"], size),
        customer=rng.integers(0, size // 3, size),
    )
    roles = {"amount": "amount", "date": "day", "segment": ["region"], "group": "customer"}
    rows, store = mc.load(frame, score=["score", "backwards", "noise"], **roles), Store()
    project = store.set_shared(store.create("P", rows, scenario).id, True)
    Visit(store, project.link, "finance").propose(Proposal("Finance"))
    page = opened(project, others=True)
    assert panel_of(page)["costs"] and "“backwards” points the other way" in page.text
    report = mc.evaluate(rows, scenario)
    store.put_forward(project.id, report, report.recommended, None)
    assert "“backwards” points the other way" in opened(project, others=True).text


def test_a_motion_that_breaks_a_newly_published_limit_says_so(shared):
    store, project = shared
    put_forward(store, project, 0.05)
    assert "does not meet" not in opened(project).text
    store.save(replace(store.project(project.id), scenario=replace(project.scenario, capacity=100)))
    assert "does not meet “at most 100 checks on this file”" in opened(project).text


def test_cases_that_get_the_other_action_are_not_the_same_cases():
    report = mc.evaluate(mc.load(ROWS, amount="amount"), TWO)
    moved = (ROWS.score >= max(0.3, report.recommended.actions[1].threshold)).sum()
    assert f"{moved} cases would get the other action" in rules.swap(report)


@pytest.mark.parametrize("job", ["lending", "screening"])
def test_each_job_sees_its_own_measures(job):
    report = mc.evaluate(mc.load(ROWS, amount="amount"), replace(TWO, job=job))
    first, second = (ROWS.score >= acted.threshold for acted in report.recommended.actions)
    bad, said = (
        ROWS.actual == 1,
        job_terms.sentence(report.recommended, report.scenario, report.words),
    )
    assert f"You decline {(second & ~bad).sum()} ordinary cases outright" in said
    shares = {"lending": (~first, bad[~first]), "screening": (first[bad], ~second[~bad])}[job]
    assert all(f"{share.mean() * 100:.1f}".removesuffix(".0") + "%" in said for share in shares)


def test_an_estimate_is_put_in_money_and_an_absurd_one_is_queried(fraud):
    report = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))
    figure = report.scenario.costs[1], "per_amount"
    high, near = (
        estimate(report.sweep, report.scenario, figure, answers)
        for answers in ([True] * 5, [True, False, False, True, False])
    )
    assert "more than 10 times the analyst's" in estimating.caution(
        high, report.scenario, report.words
    )
    assert estimating.caution(near, report.scenario, report.words) == ""
    each = 25 - 3.5 + near.suggestion * fraud.amount[fraud.actual].mean()
    assert f"cost about {float(f'{each:.2g}'):,.0f}" in estimating.in_money(near, report)
