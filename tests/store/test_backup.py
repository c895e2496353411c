"""`threshold-desk backup`, and restoring what it made."""

import shutil

import pytest

import metrics_core as mc
from metrics_core.scenario import Proposal
from metrics_core.store import Store, Visit
from metrics_core.store.access import analyst_key
from metrics_core.store.database import FILE_NAME, transaction
from tests.store.saved import copy_of, everything
from tests.support import DATA

FEW = mc.load(DATA / "ten_cases.csv")


@pytest.mark.parametrize("name", ["store_v1", "store_v2", "store_v3"])
def test_a_restored_backup_holds_everything_and_carries_on(cli, home, tmp_path, name):
    shutil.copytree(DATA / name, home)
    key, copy = analyst_key(home), tmp_path / "backups" / "monday"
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


def test_a_change_under_way_is_not_in_the_backup(cli, store, project, tmp_path):
    with transaction(store.home, write=True) as db:
        db.execute("UPDATE projects SET name = 'Half done'")
        assert cli("backup", tmp_path / "copy").status == 0
    assert [p.name for p in Store(tmp_path / "copy").all_projects()] == ["Fraud"]


def test_projects_that_change_during_the_copy(cli, store, tmp_path, monkeypatch):
    old = [store.create(name, FEW, mc.Scenario()) for name in "ab"]
    copy = shutil.copyfileobj

    def meanwhile(source, target, *more):
        copy(source, target, *more)
        if str(source.name).endswith(".parquet"):
            monkeypatch.setattr(shutil, "copyfileobj", copy)
            for project in old:
                store.delete(project.id)
            store.create("c", FEW, mc.Scenario())

    monkeypatch.setattr(shutil, "copyfileobj", meanwhile)
    assert cli("backup", tmp_path / "copy").status == 0
    assert [p.name for p in Store(tmp_path / "copy").all_projects()] == ["c"]
    assert everything(Store(tmp_path / "copy")) == everything(store)
    assert len(list((tmp_path / "copy").glob("*.parquet"))) == 1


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
    rows = store.home / f"{store.create('Few', FEW, mc.Scenario()).id}.parquet"
    database, target = store.home / FILE_NAME, tmp_path / "copy"
    if fault in ("no store", "no rows"):
        (database if fault == "no store" else rows).unlink()
    elif fault == "bad rows":
        rows.write_bytes(rows.read_bytes()[:-1])
    elif fault == "bad store":
        database.write_bytes(database.read_bytes().replace(b"Few", b"Fex"))
    else:
        target = store.home if fault == "taken" else rows / "copy"
    before = sorted(tmp_path.rglob("*"))
    run = cli("backup", target)
    assert (run.status, cause in run.err) == (2, True), run.err
    assert sorted(tmp_path.rglob("*")) == before
