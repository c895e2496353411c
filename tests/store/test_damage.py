"""Flipped bits, edited records, and kills in the middle of a save."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

import metrics_core as mc
from metrics_core.store import Store, StoreError
from metrics_core.store.database import FILE_NAME
from tests.store.saved import copy_of, everything
from tests.support import DATA, ROOT

FLIPS = int(os.environ.get("FLIPS", 150))
ROWS = mc.load(DATA / "ten_cases.csv")


def flipped(content, rng):
    """Most of a database is empty space, where a flip proves nothing."""
    at = rng.choice([n for n, byte in enumerate(content) if byte or n < 200])
    return content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]


@pytest.mark.parametrize("pattern", [FILE_NAME, "*.parquet"])
def test_a_flipped_bit_gives_a_message_or_changes_nothing(tmp_path, pattern):
    store, rng, refused = copy_of("store_v2", tmp_path), random.Random(0), 0
    store.add_columns((project := store.all_projects()[0]).id, store.predictions(project))
    sound, (path,) = everything(store), store.home.glob(pattern)
    for trial in range(FLIPS):
        home = shutil.copytree(store.home, tmp_path / str(trial))
        (home / path.name).write_bytes(flipped(path.read_bytes(), rng))
        try:
            assert everything(Store(home)) == sound, trial
        except StoreError:
            refused += 1
    assert refused > FLIPS / 3


def test_a_changed_record_is_named_and_not_shown(tmp_path):
    store = copy_of("store_v1", tmp_path)
    (project,) = store.all_projects()
    path = store.home / FILE_NAME
    assert b'"threshold": 0.8' in store.decisions(project.id)[1].to_json().encode()
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("DROP TRIGGER decisions_never_change")
        db.execute("UPDATE decisions SET record = replace(record, '0.8', '0.9')")
    for read in (store.decisions, store.meeting_of):
        with pytest.raises(StoreError, match="no longer what was recorded"):
            read(project.id)


def test_rows_from_an_earlier_release_are_held_to_their_checksum(tmp_path):
    store = copy_of("released/store", tmp_path)
    (path,) = store.home.glob("*.parquet")
    other = Store(tmp_path / "other")
    rows = copy_of("released/store", tmp_path / "again")
    rows = rows.predictions(rows.all_projects()[0])
    rows.actual[0] ^= True  # a sound Parquet file of the same shape, with one other outcome
    shutil.copy(other.home / f"{other.create('Other', rows, mc.Scenario()).id}.parquet", path)
    with pytest.raises(StoreError, match="rows are missing or damaged"):
        store.predictions(store.all_projects()[0])


SAVER = """
import sys, metrics_core as mc
from metrics_core.store import Store, datasets
write = datasets.write
def pausing(*given):
    write(*given)
    print("written", flush=True)
    sys.stdin.readline()
datasets.write = pausing
Store(sys.argv[1]).create("Theirs", mc.from_counts(tp=3, fp=2, fn=1, tn=4), mc.Scenario())
"""


@pytest.fixture
def saver(store):
    """Another process, which has written its rows and not yet committed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SAVER, store.home], cwd=ROOT, **pipes) as child:
        assert child.stdout.readline().strip() == b"written"
        yield child


def test_rows_left_by_a_kill_are_cleared_and_other_files_are_not(store, saver):
    saver.kill()
    saver.wait()
    (store.home / "mine.parquet").touch()
    assert len(list(store.home.glob("*.parquet"))) == 2
    store.delete(store.create("Ours", ROWS, mc.Scenario()).id)
    assert [path.name for path in store.home.glob("*.parquet")] == ["mine.parquet"]


def test_clearing_spares_another_servers_save(store, saver):
    with ThreadPoolExecutor() as pool:
        tidying = pool.submit(store.tidy)
        wait([tidying], timeout=0.3)  # time enough to do harm
        saver.communicate(b"\n")
        tidying.result()
    assert store.predictions(store.all_projects()[0]).cases == 10


def test_rows_are_not_cleared_when_it_is_the_database_that_has_gone(store):
    project = store.create("Ours", ROWS, mc.Scenario())
    (store.home / FILE_NAME).unlink()
    for action in (store.tidy, lambda: store.create("New", ROWS, mc.Scenario())):
        with pytest.raises(StoreError, match="has lost"):
            action()
    assert [path.stem for path in store.home.iterdir()] == [project.id]
