"""The stores in tests/data, and all that can be read from one."""

import shutil

from metrics_core.store import Store
from tests.support import DATA


def copy_of(name, folder):
    return Store(shutil.copytree(DATA / name, folder / "store"))


def everything(store):
    found = []
    for project in store.all_projects():
        rows = store.predictions(project)
        columns = [rows.actual, rows.amount, rows.row_numbers, rows.model.values]
        cells = [None if c is None else c.tolist() for c in (*columns, *rows.kept.values())]
        found.append((store.meeting_of(project.id), store.decisions(project.id), repr(cells)))
    return found
