"""`threshold-desk backup`, and restoring what it made."""

import shutil
from dataclasses import replace

import pytest

import metrics_core as mc
from metrics_core.scenario import Proposal
from metrics_core.store import Store, Visit, projects, schema
from metrics_core.store.sqlite import FILE_NAME
from tests.store.saved import copy_of, everything
from tests.support import DATA

FEW = mc.load(DATA / "ten_cases.csv")


@pytest.mark.parametrize("name", ["store_v1", "store_v3"])
def test_a_restored_backup_holds_everything_and_carries_on(cli, home, tmp_path, name):
    shutil.copytree(DATA / name, home)
    key, copy = Store(home).database.key(), tmp_path / "backups" / "monday"
    run = cli("backup", copy)
    assert (run.status, "1 project " in run.err) == (0, True)
    # Neither is migrated, so a backup made on upgrading still opens in the earlier release.
    for folder in (home, copy):
        assert (folder / FILE_NAME).read_bytes() == (DATA / name / FILE_NAME).read_bytes()
    shutil.rmtree(home)
    copy.rename(home)
    store = Store(home)
    assert everything(store) == everything(copy_of(name, tmp_path))
    assert (home / "analyst.key").read_text().strip() == key
    project = store.set_shared(store.all_projects()[0].id, True)
    Visit(store, project.link, "new").propose(Proposal("Late"))
    assert store.meeting_of(project.id).proposals[-1].proposal.name == "Late"


@pytest.mark.on_both
def test_a_change_under_way_is_not_in_the_backup(cli, store, project, tmp_path):
    store.database.key()
    with store.database.transaction(write=True) as db:
        projects.touch(db, project.id, name="Half done")
        assert cli("backup", tmp_path / "copy").status == 0
    assert [p.name for p in Store(tmp_path / "copy").all_projects()] == ["Fraud"]


@pytest.mark.on_both
@pytest.mark.parametrize("name", ["store_v1", "released_2/store"])
def test_an_earlier_folder_goes_into_the_store_and_out_again(cli, store, tmp_path, name):
    folder = shutil.copytree(DATA / name, tmp_path / "earlier")
    key, whole = Store(folder).database.key(), everything(copy_of(name, tmp_path))
    for _ in range(2):  # a second time changes nothing
        assert cli("restore", folder).status == 0
        assert (everything(store), store.database.key()) == (whole, key)
    assert (folder / FILE_NAME).read_bytes() == (DATA / name / FILE_NAME).read_bytes()
    assert cli("backup", tmp_path / "copy").status == 0
    copy = Store(tmp_path / "copy")
    assert (everything(copy), copy.database.key()) == (whole, key)
    project = store.set_shared(store.all_projects()[0].id, True)
    Visit(store, project.link, "new").propose(Proposal("Late"))
    assert store.meeting_of(project.id).proposals[-1].proposal.name == "Late"


@pytest.mark.on_both
def test_restoring_adds_projects_and_overwrites_nothing(cli, store, project):
    key, folder = store.database.key(), DATA / "released_2" / "store"
    assert cli("restore", folder).status == 0
    first, *others = (p for p in store.all_projects() if p.id != project.id)
    assert (len(others), store.database.key()) == (2, key)
    store.save(replace(first, name="Changed since"))
    store.delete(others[0].id)
    before, run = everything(store), cli("restore", folder)
    assert (run.status, "“Changed since”, and the two differ" in run.err) == (2, True)
    assert everything(store) == before
    assert "holds no projects" in cli("restore", DATA).err


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("no store", "Nothing has been saved"),
        ("taken", "already there"),
        ("under a file", "Cannot back up"),
        ("no rows", "“Few” are missing or damaged"),
        ("bad rows", "“Few” are missing or damaged"),
        ("bad store", "damaged"),
    ],
)
def test_no_backup_is_better_than_a_bad_one(cli, store, tmp_path, fault, cause):
    store.create("Few", FEW, mc.Scenario())
    database, target = store.database.folder / FILE_NAME, tmp_path / "copy"
    if fault == "no store":
        database.unlink()
    elif fault == "no rows":
        with store.database.transaction(write=True) as db:
            db.delete(schema.chunks)
    elif fault in ("bad rows", "bad store"):
        sound = b"PAR1" if fault == "bad rows" else b"Few"
        database.write_bytes(database.read_bytes().replace(sound, sound.lower()))
    else:
        target = store.database.folder if fault == "taken" else database / "copy"
    before = sorted(tmp_path.rglob("*"))
    run = cli("backup", target)
    assert (run.status, cause in run.err) == (2, True), run.err
    assert sorted(tmp_path.rglob("*")) == before
