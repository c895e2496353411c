"""What commit 0440e98 saved keeps its meaning. That commit made data/released itself."""

import hashlib
import json
import shutil

import pytest

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.record import Record
from metrics_core.present.exports.reply import read_pasted
from metrics_core.store import Store, Visit
from tests.support import DATA, FRAUD, ROOT, assert_holds_all_of, flat

RELEASED = DATA / "released"
FILES = {hashlib.sha256(p.read_bytes()).hexdigest(): p for p in (FRAUD, RELEASED / "cases.csv")}


def saved(name):
    return json.loads((RELEASED / name).read_text("utf-8"))


MEETING = saved("store.json")


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(RELEASED / "store", tmp_path / "store"))


@pytest.mark.parametrize("path", sorted(RELEASED.glob("records/*")), ids=lambda path: path.stem)
def test_a_record_opens_whole_and_reproduces(cli, path):
    then = saved(path)
    assert_holds_all_of(Record.read(path).to_dict(), then)
    result = cli("check", path, FILES[then["file"]["sha256"]], "--format", "json")
    assert (result.status, result.json()["differences"]) == (0, [])


@pytest.mark.parametrize("path", sorted(RELEASED.glob("reports/*")), ids=lambda path: path.stem)
def test_a_report_keeps_its_keys_and_figures(cli, monkeypatch, path):
    monkeypatch.chdir(ROOT)
    then = saved(path)
    as_then = ["--no-sure"] if then["arguments"][0] == "report" else []
    now = cli(*then["arguments"], *as_then, "--format", "json").json()
    codes = [{f["code"] for f in side.pop("findings", ())} for side in (then["json"], now)]
    assert codes[0] <= codes[1]
    then, now = flat(then["json"]), flat(now)
    # Sentences may be reworded, and what was null may come to have a value.
    figures = {k: v for k, v in then.items() if v is not None and ".notes." not in k}
    figures.pop(".review_due", None)
    figures.pop(".scenario.format", None)
    if path.stem == "regression":  # models are now compared with buffers that stop at zero
        unstopped = now[".models.0.best_cost"] - now[".models.1.best_cost"]
        assert figures.pop(".models.1.saving") == pytest.approx(unstopped, rel=1e-9)
    # Figures from cross-validation and variances depend on the method; the rest are exact.
    estimated = ("expected", "interval", "per_case_gain", ".z", ".noise", "p_value")
    figures = {k: v for k, v in figures.items() if not any(part in k for part in estimated)}
    close = {k: pytest.approx(v, rel=1e-9) for k, v in figures.items() if isinstance(v, float)}
    assert {key: now.get(key) for key in figures} == figures | close
    assert all(any(key.startswith(null) for key in now) for null in then if then[null] is None)


def test_a_store_opens_with_its_whole_meeting(store):
    meeting = store.meeting_of(MEETING["project"])
    project, rows = meeting.project, store.predictions(meeting.project)
    assert (project.name, project.question) == ("Spring", "How many should we review?")
    assert_holds_all_of(project.scenario.to_dict(), MEETING["scenario"])
    assert (rows.rows, list(rows.kept)) == (600, ["region", "day"])
    assert [str(note) for note in rows.notes] == MEETING["notes"]
    proposals = {str(k): v.to_dict() for k, v in meeting.scenarios(set_aside=True).items()}
    assert_holds_all_of(proposals, MEETING["proposals"])
    assert [entry.set_aside for entry in meeting.proposals] == [False, False, False, True]
    assert_holds_all_of([r.to_dict() for r in store.decisions(project.id)], [MEETING["record"]])
    assert check(meeting.latest, rows).differences == ()
    assert_holds_all_of(meeting.motion.evidence.to_dict(), MEETING["evidence"])
    assert not meeting.motion.decided
    assert [(r.name, r.accepts, r.comment) for r in meeting.responses] == [
        ("Operations", True, "Better.")
    ]


def test_links_still_lead_to_their_owners(store):
    own, other = (Visit(store, MEETING["link"], secret) for secret in ("finance-secret", "new"))
    assert other.carry_on(MEETING["personal_key"])
    assert [v.read().name_of(v.owner) for v in (own, other)] == ["Finance (--EMEA)"] * 2


def test_an_emailed_reply_is_read():
    project = mc.Scenario.from_dict(MEETING["scenario"])
    (sent,) = read_pasted((RELEASED / "reply.txt").read_text("utf-8"), project)
    assert (sent.name, sent.reason) == ("Operations", "Overtime.")
    assert [(c.on, c.each, c.per_amount, c.name) for c in sent.costs] == [
        ("flagged", 9, 0, "Review"),
        ("fn", 25, 1, "Chargeback"),
        ("fp", -0.5, 0.025, "Goodwill"),
    ]
