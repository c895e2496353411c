"""What commit 0f14c57 saved keeps its meaning. That commit made data/released_2 itself."""

import hashlib
import json
import shutil

import pytest

import metrics_core as mc
from metrics_core.decision.check.history import history_of
from metrics_core.decision.record import Record
from metrics_core.present.exports.reply import read_file, read_pasted
from metrics_core.store import Store, Visit
from tests.support import DATA, FRAUD, ROOT, assert_holds_all_of, flat

RELEASED = DATA / "released_2"
FILES = {hashlib.sha256(p.read_bytes()).hexdigest(): p for p in (FRAUD, *DATA.glob("jobs/*.csv"))}


def saved(name):
    return json.loads((RELEASED / name).read_text("utf-8"))


def each(pattern):
    paths = sorted(RELEASED.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[path.stem for path in paths])


MEETING = saved("store.json")


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(RELEASED / "store", tmp_path / "store"))


@each("scenarios/*")
def test_a_scenario_opens_whole(path):
    then, now = saved(path), mc.Scenario.from_json(path.read_text("utf-8"))
    assert_holds_all_of(now.to_dict() | {"sure": now.sure}, then)
    if any(key.startswith("min_") for key in then):
        assert now.sure == then.get("sure", False)


@each("records/*")
def test_a_record_opens_whole_and_reproduces(cli, path):
    then = saved(path)
    assert_holds_all_of(Record.read(path).to_dict(), then)
    result = cli("check", path, FILES[then["file"]["sha256"]], "--format", "json")
    assert (result.status, result.json()["differences"]) == (0, [])


@each("reports/*")
def test_a_report_keeps_its_keys_and_exact_figures(cli, monkeypatch, path):
    monkeypatch.chdir(ROOT)
    then = saved(path)
    now = cli(*then["arguments"], "--format", "json").json()
    assert then["json"].keys() <= now.keys()
    exact = ("current", "best", "saving", "recommended", "swap", "near_best", "return_on_spend")
    figures = flat({key: then["json"][key] for key in exact})
    close = {k: pytest.approx(v, rel=1e-6) for k, v in figures.items() if isinstance(v, float)}
    now = flat(now)
    assert {key: now.get(key) for key in figures} == figures | close


def test_a_store_opens_with_its_draft_and_its_whole_meeting(store):
    meeting = store.meeting_of(MEETING["project"])
    project, rows = meeting.project, store.predictions(meeting.project)
    for terms, then in (project.published, MEETING["published"]), (project.draft, MEETING["draft"]):
        assert_holds_all_of(
            {"scenario": terms.scenario.to_dict(), "question": terms.question}, then
        )
        assert not terms.scenario.sure
    assert (rows.rows, list(rows.kept)) == (MEETING["rows"], MEETING["kept"])
    assert [str(note) for note in rows.notes] == MEETING["notes"]
    proposals = {str(k): v.to_dict() for k, v in meeting.scenarios(set_aside=True).items()}
    assert_holds_all_of(proposals, MEETING["proposals"])
    assert [entry.set_aside for entry in meeting.proposals] == MEETING["set_aside"]
    assert_holds_all_of([r.to_dict() for r in store.decisions(project.id)], MEETING["records"])
    assert_holds_all_of(meeting.motion.evidence.to_dict(), MEETING["evidence"])
    assert not meeting.motion.decided
    said = [[r.name, r.accepts, r.comment, r.standing.value] for r in meeting.responses]
    assert said == MEETING["responses"]


def test_projects_of_other_tasks_open(store):
    for name, then in MEETING["others"].items():
        project = store.project(then["id"])
        assert (project.name, store.predictions(project).rows) == (name, then["rows"])
        assert_holds_all_of(project.scenario.to_dict(), then["scenario"])


@pytest.mark.parametrize("which", MEETING["checks"])
def test_kept_checks_stay_with_their_decision(store, which):
    """One of the decisions is a downloaded record, which no project holds."""
    decisions = {str(record.number): record for record in store.decisions(MEETING["project"])}
    record = decisions.get(which) or Record.read(RELEASED / which)
    kept, then = store.kept_checks(record), MEETING["checks"][which]
    assert [entry.sha256 for entry in kept] == [entry["kept"]["sha256"] for entry in then]
    verdicts = [all(period.holds for period in history_of(record, [k]).periods) for k in kept]
    assert verdicts == [entry["holds"] for entry in then]


def test_links_still_lead_to_their_owners(store):
    own, other = (Visit(store, MEETING["link"], secret) for secret in ("finance-secret", "new"))
    assert other.carry_on(MEETING["personal_key"])
    assert [visit.read().name_of(visit.owner) for visit in (own, other)] == ["Finance"] * 2


def test_an_emailed_reply_is_read_as_a_message_and_as_a_file():
    project = mc.Scenario.from_dict(MEETING["published"]["scenario"])
    (pasted,) = read_pasted((RELEASED / "reply.txt").read_text("utf-8"), project, "9e8488ca")
    (attached,) = read_file((RELEASED / "reply.json").read_bytes(), "9e8488ca")
    assert_holds_all_of(pasted.to_dict(), MEETING["reply"])
    assert (attached.name, attached.costs[0].each) == ("Customer care", 30)
    assert attached.costs == pasted.costs
