"""The product as a user installs it: a clean environment, far from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server, go
from tests.support import FRAUD, FRAUD_FLAGS, ROOT

OLDEST = os.environ.get("OLDEST")
pytestmark = pytest.mark.skipif(
    not (OLDEST or os.environ.get("CI")),
    reason="run `.ci/oldest install FOLDER`, and set OLDEST to that folder",
)


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_from_a_wheel_and_from_git_with_the_oldest_dependencies(visit, tmp_path, home):
    programs = Path(OLDEST) / "bin"
    python, command = programs / "python", programs / "threshold-desk"
    pip = [sys.executable, "-m", "pip", "--python", python, "--quiet"]
    site = Path(
        run(
            python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))", cwd=tmp_path
        ).strip()
    )
    before = {path.name for path in site.iterdir()}
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT, cwd=tmp_path)

    for source in (f"git+{ROOT.as_uri()}", next(tmp_path.glob("*.whl"))):
        run(*pip, "uninstall", "--yes", "threshold-desk", cwd=tmp_path)
        run(*pip, "install", source, cwd=tmp_path)
        added = {path.name for path in site.iterdir()} - before - {"__pycache__"}
        assert {name for name in added if not name.endswith(".dist-info")} == {"metrics_core"}
        report = [command, "report", FRAUD, *FRAUD_FLAGS, "--format"]
        assert json.loads(run(*report, "json", cwd=tmp_path))["best"]["cost"] == 12_784.42
        for kind in ("html", "xlsx"):
            run(*report, kind, "--output", f"report.{kind}", cwd=tmp_path)

    with Server(home=home, python=python, cwd=tmp_path) as server:
        page = visit(server.url)
        page.get_by_role("button", name="Card fraud").click()
        go(page, "Costs")
        expect(page.locator(".headline")).to_contain_text("Review 2,797 payments")
        expect(page.locator(".headline")).to_have_css("color", "rgb(28, 37, 48)")  # the theme
        page.close()
