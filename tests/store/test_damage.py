"""Flipped bits, edited records, and kills in the middle of a save."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import pytest

import metrics_core as mc
from metrics_core.store import Store, StoreError, datasets, schema
from metrics_core.store.sqlite import FILE_NAME
from tests.store.saved import copy_of, everything
from tests.support import DATA, ROOT

FLIPS = int(os.environ.get("FLIPS", 100))
ROWS = mc.load(DATA / "ten_cases.csv")


def flipped(content, rng):
    """Most of a database is empty space, where a flip proves nothing."""
    at = rng.choice([n for n, byte in enumerate(content) if byte or n < 200])
    return content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]


@pytest.mark.parametrize(("version", "pattern"), [(4, FILE_NAME), (3, FILE_NAME), (3, "*.parquet")])
def test_a_flipped_bit_gives_a_message_or_changes_nothing(tmp_path, version, pattern):
    """An upgrade must not put a new seal on damage."""
    store, rng, refused = copy_of("store_v3", tmp_path), random.Random(0), 0
    sound = everything(store if version == 4 else copy_of("store_v3", tmp_path / "other"))
    (path,) = store.database.folder.glob(pattern)
    for trial in range(FLIPS):
        home = shutil.copytree(store.database.folder, tmp_path / str(trial))
        (home / path.name).write_bytes(flipped(path.read_bytes(), rng))
        try:
            assert everything(Store(home)) == sound, trial
        except StoreError:
            refused += 1
    assert refused > FLIPS / 3


def test_a_changed_record_is_named_and_not_shown(tmp_path):
    store = copy_of("store_v1", tmp_path)
    (project,) = store.all_projects()
    path = store.database.folder / FILE_NAME
    assert b'"threshold": 0.8' in store.decisions(project.id)[1].to_json().encode()
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("DROP TRIGGER decisions_never_change")
        db.execute("UPDATE decisions SET record = replace(record, '0.8', '0.9')")
    for read in (store.decisions, store.meeting_of):
        with pytest.raises(StoreError, match="no longer what was recorded"):
            read(project.id)


def test_rows_from_an_earlier_release_are_held_to_their_checksum(tmp_path):
    store = copy_of("released/store", tmp_path)
    (path,) = store.database.folder.glob("*.parquet")
    other = copy_of("released/store", tmp_path / "again")
    rows = other.predictions(other.all_projects()[0])
    rows.actual[0] ^= True  # a sound Parquet file of the same shape, with one other outcome
    path.write_bytes(datasets.encode(rows))
    with pytest.raises(StoreError, match="rows are missing or damaged"):
        store.predictions(store.all_projects()[0])


PAUSING = """
import sys, metrics_core as mc
from metrics_core.store import Store, chunks
write = chunks.write
def pausing(*given):
    written = write(*given)
    print("written", flush=True)
    sys.stdin.readline()
    return written
chunks.write = pausing
Store(sys.argv[1]).create("Theirs", mc.from_counts(tp=3, fp=2, fn=1, tn=4), mc.Scenario())
"""


@contextmanager
def in_mid_write(location):
    """Another process, which has written some rows and not yet committed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PAUSING, location], cwd=ROOT, **pipes) as child:
        assert child.stdout.readline().strip() == b"written"
        yield child


@pytest.mark.on_both
def test_a_kill_in_mid_save_leaves_nothing(store, location):
    with in_mid_write(location) as child:
        child.kill()
    store.create("Ours", ROWS, mc.Scenario())
    assert [project.name for project in store.all_projects()] == ["Ours"]
    with store.database.transaction() as db:
        assert db.count(schema.chunks) == 1


@pytest.mark.on_both
def test_during_another_servers_save_readers_go_on_and_writers_wait(store, location):
    store.create("First", ROWS, mc.Scenario())
    with in_mid_write(location) as child, ThreadPoolExecutor() as pool:
        assert [project.name for project in store.all_projects()] == ["First"]
        ours = pool.submit(store.create, "Ours", ROWS, mc.Scenario())
        assert wait([ours], timeout=0.3).not_done
        child.communicate(b"\n")
        ours.result()
    assert [store.predictions(project).cases for project in store.all_projects()] == [10] * 3


def test_a_kill_in_mid_upgrade_leaves_the_earlier_store(tmp_path):
    store = copy_of("released_2/store", tmp_path)
    with in_mid_write(store.database.folder) as child:
        child.kill()
    assert len(list(store.database.folder.glob("*.parquet"))) == 3
    assert everything(store) == everything(copy_of("released_2/store", tmp_path / "sound"))
    assert [path.name for path in store.database.folder.iterdir()] == [FILE_NAME]


def test_an_upgrade_spares_other_files_and_outlives_one_projects_lost_rows(tmp_path):
    store = copy_of("released_2/store", tmp_path)
    lost, *_ = store.database.folder.glob("*.parquet")
    lost.rename(lost.with_name("mine.parquet"))
    for project in store.all_projects():
        if project.id == lost.stem:
            with pytest.raises(StoreError, match="rows are missing"):
                store.predictions(project)
        else:
            assert store.predictions(project).rows == project.dataset["rows"]
    assert [path.name for path in store.database.folder.glob("*.parquet")] == ["mine.parquet"]


def test_an_earlier_stores_rows_are_not_cleared_when_its_database_has_gone(tmp_path):
    store = copy_of("store_v3", tmp_path)
    (store.database.folder / FILE_NAME).unlink()
    with pytest.raises(StoreError, match="has lost"):
        store.create("New", ROWS, mc.Scenario())
    assert [path.suffix for path in store.database.folder.iterdir()] == [".parquet"]
