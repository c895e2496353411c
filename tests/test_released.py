"""What commit 0440e98 offered and saved keeps working. That commit made data/released itself."""

import argparse
import hashlib
import inspect
import json
import shutil
from importlib import import_module

import pytest

import metrics_core as mc
from metrics_core.cli import parser
from metrics_core.decision.check import check
from metrics_core.decision.record import Record, make_record
from metrics_core.ingest import open_table
from metrics_core.moved import MOVED
from metrics_core.present.exports.reply import read_pasted
from metrics_core.store import Store, Visit
from tests.support import DATA, FRAUD, FRAUD_COSTS, ROOT, flat

RELEASED = DATA / "released"
FILES = {hashlib.sha256(p.read_bytes()).hexdigest(): p for p in (FRAUD, RELEASED / "cases.csv")}


def saved(name):
    return json.loads((RELEASED / name).read_text("utf-8"))


INTERFACE, MEETING = saved("interface.json"), saved("store.json")


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(RELEASED / "store", tmp_path / "store"))


@pytest.mark.parametrize("path", sorted(RELEASED.glob("records/*")), ids=lambda path: path.stem)
def test_a_record_opens_whole_and_reproduces(cli, path):
    then = saved(path)
    assert Record.read(path).to_dict() == then
    result = cli("check", path, FILES[then["file"]["sha256"]], "--format", "json")
    assert (result.status, result.json()["differences"]) == (0, [])


@pytest.mark.parametrize("path", sorted(RELEASED.glob("reports/*")), ids=lambda path: path.stem)
def test_a_report_keeps_its_keys_and_figures(cli, monkeypatch, path):
    monkeypatch.chdir(ROOT)
    then = saved(path)
    now = cli(*then["arguments"], "--format", "json").json()
    codes = [{f["code"] for f in side.pop("findings", ())} for side in (then["json"], now)]
    assert codes[0] <= codes[1]
    then, now = flat(then["json"]), flat(now)
    # Sentences may be reworded, and what was null may come to have a value.
    figures = {k: v for k, v in then.items() if v is not None and ".notes." not in k}
    figures.pop(".review_due", None)
    # The release's range on the saving was too narrow where amounts vary.
    if ends := [figures.pop(key) for key in list(figures) if ".expected.saving_interval." in key]:
        low, high = (now[f".expected.saving_interval.{end}"] for end in (0, 1))
        assert low - 1e-6 <= ends[0] < ends[1] <= high + 1e-6 < low + 1.5 * (ends[1] - ends[0])
    close = {k: pytest.approx(v, rel=1e-9) for k, v in figures.items() if isinstance(v, float)}
    # The release approximated Student's t, which these ranges rest on.
    close |= {k: pytest.approx(figures[k], rel=1e-3) for k in close if "intervals" in k}
    assert {key: now.get(key) for key in figures} == figures | close
    assert all(any(key.startswith(null) for key in now) for null in then if then[null] is None)


def test_a_store_opens_with_its_whole_meeting(store):
    meeting = store.meeting_of(MEETING["project"])
    project, rows = meeting.project, store.predictions(meeting.project)
    assert (project.name, project.question) == ("Spring", "How many should we review?")
    assert project.scenario.to_dict() == MEETING["scenario"]
    assert (rows.rows, list(rows.kept)) == (600, ["region", "day"])
    assert list(rows.notes) == MEETING["notes"]
    proposals = {str(k): v.to_dict() for k, v in meeting.scenarios(set_aside=True).items()}
    assert proposals == MEETING["proposals"]
    assert [entry.set_aside for entry in meeting.proposals] == [False, False, False, True]
    assert [record.to_dict() for record in store.decisions(project.id)] == [MEETING["record"]]
    assert check(meeting.latest, rows).differences == ()
    assert (meeting.motion.evidence, meeting.motion.decided) == (MEETING["evidence"], False)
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


@pytest.mark.parametrize("name", INTERFACE["names"])
def test_a_public_name_takes_the_same_arguments(name):
    module, path = name.split(":")
    found = import_module(module)
    for part in path.split("."):
        found = getattr(found, part)
    if (then := INTERFACE["names"][name]) is None:
        return
    now = inspect.signature(found).parameters
    in_order = [key for key, kind, _ in then if kind == "POSITIONAL_OR_KEYWORD"]
    assert [k for k, p in now.items() if p.kind is p.POSITIONAL_OR_KEYWORD][
        : len(in_order)
    ] == in_order
    assert {key for key, _, _ in then} <= set(now)
    needed = {k for k, p in now.items() if p.default is p.empty and p.kind is not p.VAR_KEYWORD}
    assert needed <= {key for key, _, required in then if required}


def test_what_is_returned_keeps_its_attributes(fraud, store):
    scenario = mc.Scenario(FRAUD_COSTS, capacity=400)
    report = mc.evaluate(fraud, scenario, [mc.Scenario(FRAUD_COSTS)])
    record, meeting = make_record(report), store.meeting_of(MEETING["project"])
    things = {
        **{key: getattr(report, key) for key in ("expected", "per_case", "agreement", "sweep")},
        **{"predictions": fraud, "report": report, "scenario": scenario, "point": report.best},
        **{"finding": report.findings[0], "record": record, "check": check(record, fraud)},
        **{"meeting": meeting, "project": meeting.project, "motion": meeting.motion},
        **{"response": meeting.responses[0], "submitted": meeting.proposals[0]},
        "table": open_table(FRAUD),
    }
    for kind, names in INTERFACE["attributes"].items():
        assert [name for name in names if not hasattr(things[kind], name)] == [], kind


def test_every_flag_is_still_taken():
    commands = next(a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    for command, flags in INTERFACE["flags"].items():
        now = {flag for a in commands.choices[command]._actions for flag in a.option_strings}
        assert set(flags) <= now


@pytest.mark.parametrize("old", MOVED)
def test_a_moved_module_keeps_its_import_path(old):
    assert import_module(f"metrics_core.{old}") is import_module(f"metrics_core.{MOVED[old]}")
