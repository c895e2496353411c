"""Writes that the operating system really refuses, through a limit on the size of files."""

import json
import subprocess
import sys

import pytest

from metrics_core.store import Store
from tests.support import DATA, ROOT

pytest.importorskip("resource", reason="this system has no limit on file size to set")

# In a child, because the limit holds for every file that a process writes, pytest's own included.
# It rises a page at a time, so that each write in turn is the one that fails.
CHILD = """
import json, resource, sys
import metrics_core as mc
from metrics_core.scenario import Proposal
from metrics_core.store import Store, StoreError, Visit, schema

store, rows = Store(sys.argv[1]), mc.load(sys.argv[2])
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)

def state():
    meetings = [store.meeting_of(project.id) for project in store.all_projects()]
    with store.database.transaction() as db:
        return meetings, db.count(schema.chunks)

def refusal(action):
    try:
        action()
    except StoreError as error:
        return str(error)

def create():
    store.set_shared(store.create("Small", rows, mc.Scenario([mc.Cost("fp", 1)])).id, True)

def propose():
    Visit(store, link, "a").propose(Proposal("Finance", reason=chr(0x1F4B6) * 2000))

attempts = []
for action in (create, propose):
    before = state()
    link = before[0] and before[0][0].project.link
    for limit in range(0, 2**20, 4096):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, unlimited[1]))
        writing, reading = refusal(action), refusal(state)
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
        if not writing:
            break
        attempts.append([action.__name__, writing, reading, state() == before])
print(json.dumps(attempts))
"""


def test_a_write_that_finds_no_room_changes_nothing_and_can_be_retried(home):
    command = [sys.executable, "-B", "-c", CHILD, home, DATA / "ten_cases.csv"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    attempts = json.loads(done.stdout)
    assert {action for action, *_ in attempts} == {"create", "propose"}
    for action, writing, reading, unchanged in attempts:
        assert unchanged
        assert "is full, so nothing was saved" in writing
        # SQLite may need room to undo half a write before anyone can read again.
        assert reading is None or (action == "propose" and "cannot be read" in reading)
    (project,) = Store(home).all_projects()
    (entry,) = Store(home).meeting_of(project.id).proposals
    assert len(entry.proposal.reason) == 2000
