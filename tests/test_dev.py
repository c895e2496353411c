"""dev.py, in a copy of its own, where the install fails before it needs any network."""

import os
import shutil
import subprocess
import sys

from tests.support import ROOT


def test_a_failed_install_shows_its_cause_and_does_not_blame_the_network(tmp_path):
    shutil.copy(ROOT / "dev.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text("[build-system]\nrequires = 5\n")
    (tmp_path / "requirements.txt").touch()
    run = subprocess.run(
        [sys.executable, tmp_path / "dev.py", "serve"],
        env={**os.environ, "PIP_NO_INDEX": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert "build-system" in run.stderr
    assert "The install failed" in run.stderr
    assert "network" not in run.stderr
    assert os.name == "nt" or (tmp_path / ".venv" / "bin" / "python").is_symlink()
