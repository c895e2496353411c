"""Every file that comes with its right answers, through the command line."""

import json

import pytest

from tests.support import DATA, REAL, dig


def entries(folder):
    if not (folder / "expected.json").exists():
        reason = "the public prediction files (../shared/real) are not here"
        return [pytest.param(folder, None, marks=pytest.mark.skip(reason=reason))]
    listed = json.loads((folder / "expected.json").read_text())
    return [pytest.param(folder, entry, id=entry["file"]) for entry in listed]


@pytest.mark.parametrize(("folder", "entry"), entries(DATA / "awkward") + entries(REAL))
def test_right_answers(cli, monkeypatch, folder, entry):
    monkeypatch.chdir(folder)
    run = cli("report", entry["file"], *entry["args"], "--format", "json")
    assert run.status == 0, run.err
    data = run.json()
    found = {path: dig(data, path) for path in entry["expected"]}
    assert found == pytest.approx(entry["expected"], abs=1e-7)
    assert set(entry.get("findings", [])) <= {finding["code"] for finding in data["findings"]}
    assert cli("report", entry["file"], *entry["args"]).status == 0
