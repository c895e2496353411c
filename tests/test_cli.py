import json
import socket
import subprocess
import sys

import pytest

from metrics_core import opening
from tests.support import DATA, FRAUD, FRAUD_FLAGS, ROOT

TEN = DATA / "ten_cases.csv"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "required"),
        (["report", "nowhere.csv"], "nowhere.csv"),
        (["report", FRAUD, "--score", "scor"], "scor"),
        (["report", TEN, "--cost", "fp=abc"], "'abc' is not one"),
        (["report", TEN, "--cost", "fp=nan"], "'nan' is not one"),
        (["report", TEN, "--cost", "5"], "needs ON=X"),
        (["report", TEN, "--cost", "miss=5"], "cannot be on 'miss'"),
        (["report", TEN, "--cost", "under=5"], "for predicted numbers"),
        (["report", TEN, "--cost-per-amount", "fn=1"], "--amount"),
        (["report", TEN, "--beta", "0"], "'beta' must be above 0"),
        (["report", TEN, "--min-recall", "95"], "0.95 for 95%"),
        (["report", TEN, "--scenario", "nowhere.json"], "nowhere.json"),
        (["report", TEN, "--scenario", TEN], "not valid JSON"),
        (["report", TEN, "--format", "pdf"], "invalid choice"),
        (["report", TEN, "--output", TEN], "would overwrite"),
        (["report", TEN, "--output", DATA / "nowhere" / "out.txt"], "Cannot write"),
        (["report", DATA / "awkward" / "one_class.csv", "--prevalence", "0.1"], "both classes"),
        (["serve", "nowhere.csv"], "nowhere.csv"),
        (["serve", "--cost", "fp=1"], "need a file"),
        (["serve", "--port", "99999"], "1 to 65535"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, args, cause):
    run = cli(*args)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--port", taken.getsockname()[1])
    assert (run.status, "another --port" in run.err) == (2, True)


def test_serve_automates_when_the_costs_imply_it(cli, home, tmp_path, monkeypatch):
    monkeypatch.setattr("runpy.run_module", lambda *args, **options: None)  # start no server
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setenv("THRESHOLD_DESK_START", "")
    path = tmp_path / "answers.csv"
    path.write_text("actual,predicted,confidence\na,a,0.9\nb,b,0.8\nc,c,0.7\na,b,0.4\nb,c,0.3\n")
    assert cli("serve", path, "--cost", "referred=1", "--cost", "wrong=5").status == 0
    report = opening.handed().read()[0]
    assert report.predictions.automates
    assert (report.best.flagged, report.best.cost) == (2, 2)  # the two wrong answers are referred


def test_flags_override_a_scenario_file_and_costs_add_up(cli):
    file = ["--scenario", DATA / "finance.json"]
    run = cli(
        "report",
        FRAUD,
        *file,
        "--cost",
        "flagged=5",
        "--cost",
        "flagged=.5",
        "--threshold",
        "-1e-3",
        "--format",
        "json",
    )
    assert (run.json()["best"]["cost"], run.json()["current"]["flagged"]) == (24_005.98, 18_000)


def test_output_goes_to_a_file_and_notes_to_standard_error(cli, tmp_path):
    path = tmp_path / "out.json"
    run = cli(
        "report", FRAUD, *FRAUD_FLAGS, "--capacity", 400, "--format", "json", "--output", path
    )
    assert (run.status, run.out, "--volume" in run.err) == (0, "", True)
    assert json.loads(path.read_text())["best"]["flagged"] == 399


def test_a_label_cannot_act_on_the_terminal(cli, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("actual,score\n" + "a\x1b[2Jb,0.9\n" + "ok,0.1\n" * 3)
    run = cli("report", path, "--positive", "a\x1b[2Jb")
    assert (run.status, "\x1b" in run.out + run.err) == (0, False)


@pytest.mark.parametrize(
    ("args", "unwanted"),
    [
        (["-c", "import metrics_core"], {"numpy", "pandas"}),
        (["-m", "metrics_core", "--help"], {"numpy", "pandas"}),
        (["-m", "metrics_core", "report", FRAUD, *FRAUD_FLAGS, "--format=json"], {"scipy"}),
    ],
)
def test_heavy_libraries_load_only_when_needed(args, unwanted):
    command = [sys.executable, "-X", "importtime", *args]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "metrics_core" in loaded
    assert not loaded & {"streamlit", "plotly", "sklearn", *unwanted}
