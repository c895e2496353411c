"""Install what is needed into .venv, then run the app or the checks. It needs only Python.

python dev.py serve [ARGS]   open the app (also: report, check)
python dev.py test [ARGS]    run the tests
python dev.py lint           run ruff, mypy and import-linter
python dev.py bench [ARGS]   run the benchmarks
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BIN = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
TOOLS = {
    "test": [[PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]],
    "lint": [
        [PYTHON, "-m", "ruff", "check"],
        [PYTHON, "-m", "ruff", "format", "--check"],
        [PYTHON, "-m", "mypy"],
        [str(BIN / "lint-imports")],
    ],
    "bench": [[PYTHON, "-m", "benchmarks"]],
}


def create() -> None:
    try:
        # A copy of the interpreter can lose its libraries. On Windows a link needs privileges.
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot put pip in .venv. On Debian or Ubuntu, install python3-venv.")


def install(with_tools: bool) -> None:
    """Does nothing if the same requirements were installed before."""
    import tomllib

    project = (ROOT / "pyproject.toml").read_text("utf-8")
    wanted = f"{ROOT}\n{project}{(ROOT / 'requirements.txt').read_text('utf-8')}"
    stamp = ROOT / ".venv" / ("installed-tools" if with_tools else "installed")
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    print("Installing into .venv. The first time takes a minute or two.", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        create()
    tools = tomllib.loads(project)["dependency-groups"]["dev"] if with_tools else []
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", str(ROOT), *tools], check=True, stdout=sys.stderr)
    stamp.write_text(wanted, "utf-8")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Threshold Desk needs Python 3.11 or later.")
    if not arguments:
        sys.exit(__doc__)
    name, *rest = arguments
    try:
        install(name in TOOLS)
        if name not in TOOLS:
            command = [PYTHON, "-m", "metrics_core", *arguments]
            if os.name != "nt":  # become the command, so that ending this process ends the server
                os.execv(PYTHON, command)
            return subprocess.call(command)
        return max(subprocess.call([*command, *rest], cwd=ROOT) != 0 for command in TOOLS[name])
    except subprocess.CalledProcessError:
        sys.exit("The install failed; pip's message above says why. Put that right and retry.")
    except OSError as error:
        sys.exit(f"Cannot use .venv: {error}. Put that right, or delete .venv, and retry.")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(int(main(sys.argv[1:])))
