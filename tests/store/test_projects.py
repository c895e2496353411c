"""Projects, and the promise that nothing is lost."""

import io
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.notes import Note
from metrics_core.scenario import Proposal
from metrics_core.store import (
    Conflict,
    Store,
    StoreError,
    Visit,
    chunks,
    datasets,
    projects,
    schema,
)
from metrics_core.store.additions import unsaved
from metrics_core.store.sqlite import FILE_NAME
from tests.support import DATA, FRAUD, FRAUD_COSTS, ROOT


def elsewhere(store, tmp_path):
    """A copy, as after a restart or a restore: nothing of it is in memory."""
    return Store(shutil.copytree(store.database.folder, tmp_path / "copy"))


def stored_cells(store, project):
    with store.database.transaction() as db:
        content = chunks.read(db, projects.round_row(db, project.id))
    return str(pd.read_parquet(io.BytesIO(content)).to_numpy().tolist())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("file", "options"),
    [
        (FRAUD, {"score": ["score", "challenger_score"], "segment": "country_risk"}),
        (DATA / "awkward" / "nan_inf_scores.csv", {}),
        (DATA / "awkward" / "confidence_of_predicted.csv", {}),
        (DATA / "awkward" / "zero_weight.csv", {"weight": "weight"}),
        (DATA / "always_no.csv", {"count": "count"}),
        (DATA / "awkward" / "na_is_a_label.csv", {"segment": "region"}),
        (DATA / "demand.csv", {}),
        (
            pd.DataFrame(
                {
                    "actual": list("abcabc"),
                    **{name: [0.6 if name == c else 0.2 for c in "abccba"] for name in "abc"},
                    "day": pd.date_range("2025-01-01", periods=6, freq="20D"),
                    "id": list("uvwxyz"),
                }
            ),
            {"date": "day", "id": "id"},
        ),
    ],
)
def test_a_reopened_project_gives_the_same_report(store, tmp_path, file, options):
    loaded = mc.load(file, **options)
    scenario = mc.Scenario(words=mc.Words(unit="€"))
    store.create("Any", loaded, scenario)
    other = elsewhere(store, tmp_path)
    (project,) = other.all_projects()
    reopened = other.predictions(project)
    assert (
        mc.evaluate(reopened, project.scenario).to_dict() == mc.evaluate(loaded, scenario).to_dict()
    )
    assert [model.origin for model in reopened.models] == [model.origin for model in loaded.models]
    assert datasets.is_same_reading(project.dataset, reopened)
    for name, column in loaded.kept.items():
        assert reopened.kept[name].tolist() == column.tolist()


def test_nothing_else_from_the_file_is_stored(store):
    frame = pd.DataFrame(
        {"actual": [0, 1], "score": [0.2, 0.7], "email": "private", "area": "north"}
    )
    project = store.create("Few", mc.load(frame, keep=["area"]), mc.Scenario())
    cells = stored_cells(store, project)
    assert "north" in cells
    assert "private" not in cells
    assert b"private" not in (store.database.folder / FILE_NAME).read_bytes()


def test_deleting_leaves_no_trace(store, project, visitor):
    visitor("a").propose(Proposal("Finance", reason="a private reason"))
    store.delete(project.id)
    assert store.all_projects() == []
    assert list(contents(store.database.folder)) == [FILE_NAME]
    left = contents(store.database.folder)[FILE_NAME]
    assert b"a private reason" not in left
    assert b"PAR1" not in left  # how the rows begin and end


def test_looking_creates_nothing(store):
    assert store.all_projects() == []
    assert not store.database.folder.exists()


def test_the_version_1_store_opens_whole(tmp_path):
    store = Store(shutil.copytree(DATA / "store_v1", tmp_path / "v1"))
    (project,) = store.all_projects()
    meeting, rows = store.meeting_of(project.id), store.predictions(project)
    assert (project.name, project.scenario.capacity, project.scenario.words.unit) == (
        "Small",
        6,
        "£",
    )
    assert (rows.rows, rows.skipped, rows.kept["region"].iloc[0]) == (8, 1, "north")
    # Six reviews at 2 catch all four positives.
    assert mc.evaluate(rows, project.scenario).best.cost == 12
    assert [
        [line.each for line in s.costs] for s in meeting.scenarios(set_aside=True).values()
    ] == [[9, 25], [2, 25, 15]]
    assert [entry.set_aside for entry in meeting.proposals] == [False, True]
    first, second = store.decisions(project.id)
    assert (first.policy.threshold, second.policy.threshold, second.supersedes) == (0.4, 0.8, 1)
    assert [(r.name, r.accepts) for r in first.responses] == [("Operations", False)]
    assert Visit(store, project.link, "operations").owner == meeting.proposals[0].owner


def test_a_newer_store_is_refused_and_left_untouched(store, project, fraud):
    with closing(sqlite3.connect(store.database.folder / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    before = contents(store.database.folder)
    for action in (store.all_projects, lambda: store.create("New", fraud, mc.Scenario())):
        with pytest.raises(StoreError, match="newer Threshold Desk"):
            action()
    assert contents(store.database.folder) == before


@pytest.mark.on_both
def test_two_tabs_do_not_overwrite_each_other(store, project):
    store.save(replace(project, scenario=mc.Scenario(FRAUD_COSTS, capacity=400)))
    with pytest.raises(Conflict):
        store.save(replace(project, name="From the other tab"))
    assert store.project(project.id).scenario.capacity == 400


@pytest.mark.on_both
def test_twenty_people_at_once_all_land(store, project, visitor):
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda n: visitor(str(n)).propose(Proposal(f"Team {n}")), range(20)))
    assert len(store.meeting_of(project.id).proposals) == 20


@pytest.mark.on_both
def test_what_was_called_saved_survives_a_kill(store, project):
    script = (
        "import sys; from metrics_core.store import *; from metrics_core.scenario import Proposal\n"
        "for n in range(100):\n"
        "    Visit(Store(), sys.argv[1], str(n)).propose(Proposal(str(n))); print(n, flush=True)"
    )
    command = [sys.executable, "-c", script, project.link]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as writer:
        saved = [writer.stdout.readline().strip() for _ in range(5)]
        writer.kill()
        saved += writer.stdout.read().split()
    assert {entry.proposal.name for entry in store.meeting_of(project.id).proposals} >= set(saved)


@pytest.mark.parametrize(
    ("pragma", "cause"),
    [("max_page_count = 1", "is full"), ("query_only = ON", "cannot be written")],
)
def test_a_store_that_cannot_grow_or_be_written_says_so(
    store, project, fraud, monkeypatch, pragma, cause
):
    connect = sqlite3.connect

    def limited(*args, **options):
        db = connect(*args, **options)
        db.execute(f"PRAGMA {pragma}")
        return db

    before = contents(store.database.folder)
    monkeypatch.setattr(sqlite3, "connect", limited)
    with pytest.raises(StoreError, match=cause):
        store.create("Second", replace(fraud, notes=(Note("x" * 50_000),)), mc.Scenario())
    assert contents(store.database.folder) == before
    assert len(store.all_projects()) == 1


def test_a_folder_that_cannot_be_made_says_so(tmp_path, fraud):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="cannot be written"):
        Store(tmp_path / "file" / "home").create("Any", fraud, mc.Scenario())


@pytest.mark.parametrize("damage", [lambda b: b[:5000], lambda b: b"not a database" * 99])
def test_a_damaged_store_is_reported_and_left_as_it_is(store, project, fraud, damage):
    path = store.database.folder / FILE_NAME
    path.write_bytes(damage(path.read_bytes()))
    before = contents(store.database.folder)
    for action in (store.all_projects, lambda: store.create("New", fraud, mc.Scenario())):
        with pytest.raises(StoreError, match="damaged"):
            action()
    assert contents(store.database.folder) == before


def test_one_changed_bit_in_the_rows_is_noticed(store, project, tmp_path):
    other = elsewhere(store, tmp_path)
    path = other.database.folder / FILE_NAME
    content = bytearray(path.read_bytes())
    content[content.index(b"PAR1") + 100] ^= 1
    path.write_bytes(content)
    with pytest.raises(StoreError, match="rows are missing or damaged"):
        other.predictions(project)


def test_visitors_share_one_copy_and_old_copies_are_let_go(store, project):
    first = store.predictions(project)
    assert Store(store.database.folder).predictions(project) is first
    for n in range(3):
        store.create(str(n), mc.from_counts(tp=1, fp=1, fn=1, tn=n), mc.Scenario())
    assert store.predictions(project) is not first


def test_another_programs_database_is_left_alone(store, fraud):
    store.database.folder.mkdir()
    with closing(sqlite3.connect(store.database.folder / FILE_NAME)) as db:
        db.execute("CREATE TABLE theirs (x)")
    before = contents(store.database.folder)
    with pytest.raises(StoreError):
        store.create("New", fraud, mc.Scenario())
    assert contents(store.database.folder) == before


@pytest.mark.parametrize(
    ("options", "same"),
    [
        ({"segment": "country_risk"}, True),
        ({"score": "challenger_score"}, False),
        ({"positive": 0}, False),
        ({"amount": ""}, False),
    ],
)
def test_another_reading_of_the_file_is_not_the_saved_project(project, options, same):
    assert datasets.is_same_reading(project.dataset, mc.load(FRAUD, **options)) == same


def test_another_list_of_positives_is_not_the_saved_project(store, tmp_path):
    def read(listing):
        return mc.load(b"id,score\n1,0.9\n2,0.2\n3,0.4\n", labels=listing, unlisted="negative")

    project = store.create("Listed", read(b"id\n1\n"), mc.Scenario())
    reopened = elsewhere(store, tmp_path).predictions(project)
    assert (reopened.actual.tolist(), reopened.options["unlisted"]) == ([1, 0, 0], "negative")
    assert datasets.is_same_reading(project.dataset, reopened)
    assert not datasets.is_same_reading(project.dataset, read(b"id\n3\n"))


WIDE = pd.DataFrame(
    {
        "actual": [0, 1, 0, 1],
        "score": [0.2, 0.7, 0.4, 0.3],
        "points": [700, 300, 650, 420],
        "ref": list("wxyz"),
        "area": ["north", "south"] * 2,
        "born": ["01/02/2025", "02/02/2025", "03/02/2025", "04/02/2025"],
        "email": "private",
    }
)


def test_a_detected_group_is_stored_without_its_names(store):
    people = [f"private{n % 20}@example.com" for n in range(120)]
    frame = pd.DataFrame({"actual": [0, 1, 1] * 40, "score": [0.2, 0.7, 0.6, 0.4] * 30})
    project = store.create(
        "Few", mc.load(frame.assign(email=people), actual="actual"), mc.Scenario()
    )
    kept = datasets.decode(datasets.encode(store.predictions(project)), project.dataset).kept
    assert kept["email"].factorize()[0].tolist() == [n % 20 for n in range(120)]
    assert "private" not in stored_cells(store, project)


def test_columns_from_two_tabs_are_added_and_nothing_else(store, tmp_path):
    project = store.create("Few", mc.load(WIDE), mc.Scenario())
    first = mc.load(WIDE, segment="area", date="born", date_order="day-first")
    second = mc.load(WIDE, score=["score", "points"], reverse="points", id="ref")
    assert unsaved(project.dataset, first) == ["area", "born"]
    assert unsaved(project.dataset, second) == ["ref", "points"]
    store.add_columns(project.id, first)
    added = store.add_columns(project.id, second)
    assert unsaved(added.dataset, first) == unsaved(added.dataset, second) == []

    rows = elsewhere(store, tmp_path).predictions(project)  # as a tab that has not seen the change
    assert rows.kept["born"].dt.day.tolist() == [1, 2, 3, 4]
    assert rows.kept["ref"].tolist() == list("wxyz")
    report = mc.evaluate(rows).to_dict()
    assert [model["roc_auc"] for model in report["models"]] == [0.75, 1]
    assert [(s["value"], s["positives"]) for s in report["segments"]] == [
        ("north", 0),
        ("south", 2),
    ]
    assert "private" not in stored_cells(store, project)
    with store.database.transaction() as db:
        assert db.count(schema.chunks) == 1


def test_adding_columns_leaves_the_meeting_and_its_decisions(tmp_path):
    store = Store(shutil.copytree(DATA / "store_v1", tmp_path / "v1"))
    (project,) = store.all_projects()
    meeting, decisions = store.meeting_of(project.id), store.decisions(project.id)
    rows = store.predictions(project)
    added = store.add_columns(project.id, replace(rows, kept={"shift": pd.Series([1, 2] * 4)}))
    assert added.dataset["kept"] == [*project.dataset["kept"], "shift"]
    assert replace(store.meeting_of(project.id), project=meeting.project) == meeting
    assert (store.decisions(project.id), added.link) == (decisions, project.link)


@pytest.mark.parametrize("failing", ["the store", "other rows", "another tab"])
def test_columns_that_cannot_be_added_change_nothing(store, monkeypatch, failing):
    project = store.create("Few", mc.load(WIDE), mc.Scenario())
    before = contents(store.database.folder)

    def overtaken(predictions):
        monkeypatch.setattr(datasets, "describe", describe)
        store.add_columns(project.id, mc.load(WIDE, id="ref"))
        before.update(contents(store.database.folder))
        return describe(predictions)

    describe = datasets.describe
    if failing == "another tab":
        monkeypatch.setattr(datasets, "describe", overtaken)
    elif failing == "the store":  # after the new rows have been written
        monkeypatch.setattr(projects, "touch", lambda db, *_, **__: db.insert(schema.projects))
    rows = WIDE[:3] if failing == "other rows" else WIDE
    with pytest.raises(mc.InputError):
        store.add_columns(project.id, mc.load(rows, segment="area"))
    assert contents(store.database.folder) == before


@pytest.mark.on_both
def test_rows_of_many_chunks_come_back_whole(store, project, fraud, monkeypatch):
    monkeypatch.setattr(chunks, "_CHUNK_BYTES", 10_000)
    saved = store.create("In pieces", fraud, mc.Scenario())
    for n in range(3):  # so that they are no longer in memory
        store.create(str(n), mc.from_counts(tp=1, fp=1, fn=1, tn=n), mc.Scenario())
    rows = store.predictions(saved)
    assert rows is not fraud
    assert rows.model.values.tolist() == fraud.model.values.tolist()


@pytest.mark.on_both
def test_any_text_can_be_stored_and_looked_for(store, project, visitor):
    visitor("a").propose(Proposal("Fin\0ance", reason="100% '; -- \U0001f4b6"))
    (entry,) = store.meeting_of(project.id).proposals
    assert (entry.proposal.name, entry.proposal.reason) == (
        "Fin\ufffdance",
        "100% '; -- \U0001f4b6",
    )
    with pytest.raises(mc.InputError, match="link does not work"):
        Visit(store, "\0\ud800", "a").read()
