"""The stores in tests/data, and all that can be read from one."""

import shutil
from dataclasses import replace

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
        decisions, meeting = store.decisions(project.id), store.meeting_of(project.id)
        checks = [[kept.to_dict() for kept in store.kept_checks(each)] for each in decisions]
        # Each upgrade names the rows afresh.
        unnamed = replace(project, round=replace(project.round, edition=None))
        found.append((replace(meeting, project=unnamed), decisions, repr(checks), repr(cells)))
    return found
