"""A project outlives its first file."""

import io
from dataclasses import replace
from datetime import date

import pytest

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.record import make_record
from metrics_core.scenario import Proposal
from metrics_core.store import Conflict, Store, Terms, Visit, schema
from metrics_core.store.backup import back_up
from tests.checking.months import SAMPLE, cheapest, cost_of, month, retrained
from tests.support import FRAUD_COSTS

pytestmark = pytest.mark.on_both

LATER = retrained(month(5, hidden=0.6))
AGREED = mc.Scenario([replace(FRAUD_COSTS[0], each=9), FRAUD_COSTS[1]])
CUT, _ = cheapest(SAMPLE, "score", 9)


def decide(store, project_id, scenario=None, threshold=None):
    meeting = store.meeting_of(project_id)
    project = meeting.project
    report = mc.evaluate(store.predictions(project), scenario or project.scenario)
    point = report.best if threshold is None else report.at(threshold)
    store.put_forward(project_id, report, point, meeting.motion and meeting.motion.id)
    return store.record(project_id, store.meeting_of(project_id).motion.id, "Analyst", date.max)


def move_on(store, project_id, frame=LATER, **options):
    record = store.decisions(project_id)[-1]
    rows = mc.load(io.BytesIO(frame.to_csv(index=False).encode()), after=record, **options)
    scenario = rows.earlier.starting_scenario(rows)
    return store.start_round(store.project(project_id), rows, scenario, "It failed its check.")


@pytest.fixture
def first(store, project, visitor):
    """The analyst began with a review cost of 3.50, and Operations' 9 was agreed."""
    visitor("operations").propose(Proposal("Operations", (AGREED.costs[0],)))
    visitor("finance").propose(Proposal("Finance"))
    return decide(store, project.id, AGREED)


def restarted(store, tmp_path):
    back_up(store, tmp_path / "copy")
    return Store(tmp_path / "copy")


def test_superseding_on_the_same_file_is_measured_against_the_decision(
    store, project, first, fraud
):
    report = mc.evaluate(fraud, AGREED)  # which knows of no decision
    store.put_forward(project.id, report, report.at(0.2), store.meeting_of(project.id).motion.id)
    second = store.record(project.id, store.meeting_of(project.id).motion.id, "A", date.max)
    loss = cost_of(SAMPLE, SAMPLE.score >= 0.2, 9) - cost_of(SAMPLE, SAMPLE.score >= CUT, 9)
    assert (first.baseline.source, second.baseline.name) == ("assumed", "decision 1")
    assert second.outcomes.cost - second.today.cost == pytest.approx(loss)
    assert second.expected.saving < 0 < loss


def test_a_round_starts_from_what_was_agreed(store, project, first, visitor, tmp_path):
    moved = move_on(store, project.id, score="retrained")
    assert (moved.round.number, moved.link, moved.scenario.costs) == (2, project.link, AGREED.costs)
    for own in (store, restarted(store, tmp_path)):
        report = mc.evaluate(own.predictions(own.project(project.id)), moved.scenario)
        assert report.current.cost == pytest.approx(cost_of(LATER, LATER.score >= CUT, 9))

    meeting = visitor("finance").read()
    assert (meeting.motion, meeting.latest.number) == (None, 1)
    assert [scenario.costs[0].each for scenario in meeting.scenarios().values()] == [9, 9]
    visitor("operations").confirm()
    meeting = store.meeting_of(project.id)
    assert [meeting.is_unconfirmed(entry) for entry in meeting.proposals] == [False, True]

    second = decide(store, project.id)
    assert (second.number, second.supersedes) == (2, 1)
    assert [proposal.unconfirmed for proposal in second.proposals] == [False, True]
    assert second.outcomes.cost == pytest.approx(cheapest(LATER, "retrained", 9)[1])
    now = mc.evaluate(store.predictions(store.project(project.id)), moved.scenario)
    assert (now.baseline.name, now.current.cost) == ("decision 2", second.outcomes.cost)


def test_a_threshold_is_never_carried_to_another_model(store, project, first):
    frame = LATER.drop(columns="score").rename(columns={"retrained": "score"})
    moved = move_on(store, project.id, frame, new_model=True)
    assert mc.evaluate(store.predictions(moved), moved.scenario).current is None
    second = decide(store, project.id)
    assert (second.baseline, second.expected.saving, second.earlier.same_model) == (
        None,
        None,
        False,
    )


def test_earlier_rows_can_go_and_their_records_stay(store, project, first, tmp_path):
    store.keep_check(first, check(first, mc.load(month(1))).to_keep())
    move_on(store, project.id)
    with pytest.raises(mc.InputError, match="current round needs"):
        store.delete_rows(project.id, 2)
    (old, numbers), _ = store.rounds(project.id)
    assert (store.rows_of(project.id, old).rows, numbers) == (len(SAMPLE), [1])
    store.delete_rows(project.id, 1)
    with pytest.raises(mc.InputError, match="have been deleted"):
        store.rows_of(project.id, old)
    with store.database.transaction() as db:
        assert db.count(schema.chunks, round=1) == 0
    copy = restarted(store, tmp_path)
    assert (copy.decisions(project.id), len(copy.kept_checks(first))) == ([first], 1)


def test_going_back_restores_the_rows_the_costs_and_the_draft(store, project, first):
    draft = Terms(replace(project.scenario, capacity=400), project.question)
    before = store.save_draft(project.id, draft, project.published)
    assert move_on(store, project.id).draft is None
    back = store.abandon_round(project.id, 2)
    assert (back.round, back.published, back.draft) == (before.round, before.published, draft)
    assert store.meeting_of(project.id).motion.decided
    move_on(store, project.id)
    decide(store, project.id)
    with pytest.raises(mc.InputError, match="so it stays"):
        store.abandon_round(project.id, 2)


def test_another_reading_of_a_new_file_replaces_its_round(store, project, first):
    move_on(store, project.id)
    moved = move_on(store, project.id, score="retrained")
    assert (moved.round.number, store.predictions(moved).model.name) == (2, "retrained")


def test_a_tab_that_is_behind_changes_nothing(store, project, first, fraud, visitor):
    stale, report = store.project(project.id), mc.evaluate(fraud, AGREED)
    store.put_forward(project.id, report, report.at(0.2), store.meeting_of(project.id).motion.id)
    motion, rows = store.meeting_of(project.id).motion, mc.load(month(2), after=first)
    moved = move_on(store, project.id)
    for late in (
        lambda: store.start_round(stale, rows, AGREED),
        lambda: store.start_round(moved, fraud, AGREED),
        lambda: store.put_forward(project.id, report, report.best, None),
        lambda: store.record(project.id, motion.id, "A", date.max),
        lambda: visitor("finance").respond(motion.id, "Finance", True),
    ):
        with pytest.raises(Conflict):
            late()
    assert store.project(project.id) == moved


def test_a_record_from_elsewhere_becomes_a_project(store, fraud):
    record = make_record(mc.evaluate(fraud, AGREED), project="Cards", number=3)
    store.keep_check(record, check(record, mc.load(month(1))).to_keep())
    rows = mc.load(LATER, after=record)
    project = store.adopt(record, rows, rows.earlier.starting_scenario(rows))
    assert (project.name, store.holder_of(record)) == ("Cards", project.id)
    following = decide(store, project.id)
    assert (following.number, following.baseline.name) == (4, "decision 3")
    assert following.today.cost == pytest.approx(cost_of(LATER, LATER.score >= CUT, 9))
    store.delete(project.id)
    assert store.is_empty()


def test_someone_who_only_responded_keeps_their_name(store, project, fraud):
    report = mc.evaluate(fraud, project.scenario)
    store.put_forward(project.id, report, report.best, None)
    legal, motion = Visit(store, project.link, "legal"), store.meeting_of(project.id).motion
    legal.respond(motion.id, "Legal", True)
    store.record(project.id, motion.id, "A", date.max)
    move_on(store, project.id)
    assert (legal.read().responses, legal.read().name_of(legal.owner)) == ((), "Legal")
