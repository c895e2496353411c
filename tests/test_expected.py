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


@pytest.mark.parametrize(("folder", "entry"), entries(DATA / "misread"))
def test_files_that_are_easily_misread(cli, monkeypatch, folder, entry):
    monkeypatch.chdir(folder)
    run = cli("report", entry["file"], *entry["args"], "--format", "json")
    if "asks" in entry:
        assert run.status and "Answer with" in run.err and entry["asks"] in run.err, run.err
    elif run.status:
        must_name = entry.get("names") or entry.get("may_ask")
        assert must_name and "Answer with" in run.err, run.err
        assert must_name is True or must_name in run.err
    elif "names" in entry:
        data = run.json()
        said = [*data["data"]["warnings"], *(one["message"] for one in data["findings"])]
        assert entry["names"] in " ".join([*said, *data["data"]["where"]])
    else:
        assert not (entry.get("quiet") and run.json()["data"]["warnings"])
        found = {path: dig(run.json(), path) for path in entry["expected"]}
        assert found == pytest.approx(entry["expected"], abs=1e-7)
