"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
import shutil

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.cli import parser
from metrics_core.decision.record import make_record
from tests.support import DATA, FRAUD, FRAUD_COSTS, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=page.name)
        for page in PAGES
        for kind, code in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8"))
        if kind == language
    ]


COMMANDS = [
    line
    for block in examples("")
    for line in block.values[0].replace("\\\n", "").splitlines()
    if line.startswith("threshold-desk ")
]


@pytest.fixture
def folder(tmp_path, monkeypatch, fraud):
    """Holds each file that the manual mentions."""
    shutil.copytree(FRAUD.parent, tmp_path / "metrics_core" / "samples")
    shutil.copytree(DATA, tmp_path / "tests" / "data")
    for name in ("fraud.csv", "march.csv", "april.csv"):
        shutil.copy(FRAUD, tmp_path / name)
    (tmp_path / "decision.json").write_text(
        make_record(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))).to_json(), "utf-8"
    )
    rows = pd.DataFrame(
        {"payment_id": range(4), "actual": [1, 0, 1, 0], "score": [0.9, 0.6, 0.4, 0.1], "value": 20}
    )
    rows.to_excel(tmp_path / "scores.xlsx", index=False)
    rows.drop(columns="actual").to_csv(tmp_path / "scores.csv", index=False)
    rows[["payment_id", "actual"]].to_csv(tmp_path / "outcomes.csv", index=False)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(cli, folder, home, command):
    arguments = shlex.split(command, comments=True)[1:]
    if arguments[0] == "serve":  # it would never return; the browser tests run it
        assert parser().parse_args(arguments).run
    else:
        if arguments[0] == "backup":
            shutil.copytree(DATA / "store_v1", home)
        if arguments[0] == "restore":
            shutil.copytree(DATA / "store_v1", arguments[1])
        run = cli(*arguments)
        assert run.status == 0, run.err


@pytest.mark.parametrize("code", examples("python"))
def test_python(folder, code):
    names = {"df": pd.read_csv(FRAUD)}
    exec(code, names)
    assert "mc" in names or names["flagged"].sum() == 2797


@pytest.mark.parametrize("code", examples("json"))
def test_scenario_files(code):
    assert mc.Scenario.from_json(code).to_dict().keys() == json.loads(code).keys()


def test_links_and_images_exist_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r'(?:\]\(|src=")(?!http)([\w./-]+)', page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert all(f"docs/{page.name}" in PAGES[0].read_text("utf-8") for page in PAGES[1:])


def test_the_reference_names_every_json_key(fraud):
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    data = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS)).to_dict()
    assert [
        key for key in (*data, *data["data"], *data["best"]) if f"`{key}`" not in reference
    ] == []
