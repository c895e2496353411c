"""`report`, as a whole process, against one that only reads the file with pandas."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.shared import COST_FLAGS, MILLION, Row, csv_file, label

# The child reports its own peak, since a child's rusage starts from its parent's on Linux.
_PEAK = """
import atexit, os, re, sys
def peak():
    if os.path.exists("/proc/self/status"):
        return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
    if os.name == "nt":
        return __import__("psutil").Process().memory_info().peak_wset
    return __import__("resource").getrusage(0).ru_maxrss
atexit.register(lambda: print(peak(), file=sys.stderr))
"""
_OURS = "from metrics_core.cli import main; sys.exit(main(sys.argv[1:]))"
_PANDAS = """
import pandas
pandas.read_csv(sys.argv[1], **({"sep": ";", "decimal": ","} if ";" in sys.argv else {}))
"""
_LOCAL_FORMS = {
    "decimal commas": lambda table: table,
    "currency signs": lambda table: table.assign(amount=table["amount"].map("${:,.2f}".format)),
}


def _once(script: str, *arguments: object) -> tuple[float, int]:
    # Without cached bytecode, only our side would be compiled on every run: pip compiled pandas.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-c", _PEAK + script, *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=env)
    return time.perf_counter() - start, int(done.stderr.split()[-1])


def measure(*commands: tuple[Any, ...]) -> list[tuple[float, int]]:
    """Each one's least seconds and peak bytes of five. They take turns, to share any slow spell."""
    rounds = [[_once(*command) for command in commands] for _ in range(5)]
    return [tuple(map(min, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def report(file: Path) -> tuple[Any, ...]:
    return _OURS, "report", file, "--amount", "amount", *COST_FLAGS, "--format", "json"


def _report_on_classes(scratch: Path, classes: int) -> tuple[Any, ...]:
    names = np.array([f"intent_{number}" for number in range(classes)])
    chances = np.random.default_rng(0).dirichlet(np.full(classes, 0.05), 5000)
    table = pd.DataFrame(chances, columns=[f"prob_{name}" for name in names])
    actual = names[np.r_[np.arange(classes), chances[classes:].argmax(axis=1)]]
    file = scratch / f"{classes} classes.csv"
    table.assign(actual=actual).to_csv(file, index=False, float_format="%.6f")
    return _OURS, "report", file, "--task", "multiclass", "--format", "json"


def run(scratch: Path) -> Iterator[Row]:
    rows = 5 * MILLION
    file = csv_file(scratch, rows)
    (ours, peak), (pandas, _) = measure(report(file), (_PANDAS, file))
    work = f"`report --format json`, {label(rows)} rows"
    yield Row(
        work, f"{ours:.2f} s; pandas.read_csv {pandas:.2f} s", ours / pandas, "×", at_most=2.5
    )
    yield Row(work, f"{peak / 1e6:,.0f} MB at peak", peak / rows, " bytes a row", at_most=200)

    for name, written in _LOCAL_FORMS.items():
        file, separator = scratch / "local.csv", ";" if "commas" in name else ","
        table = pd.read_csv(csv_file(scratch, MILLION))
        written(table).to_csv(file, index=False, sep=separator, decimal=".,"[separator == ";"])
        (ours, _), (pandas, _) = measure(report(file), (_PANDAS, file, separator))
        measured = f"{ours:.2f} s; pandas.read_csv {pandas:.2f} s"
        yield Row(f"the same, 1M rows with {name}", measured, ours / pandas, "×", at_most=3)

    undated, dated = csv_file(scratch, MILLION), scratch / "dated.csv"
    days = pd.date_range("2030-01-01", "2031-01-01", MILLION + 1)[:-1].date
    pd.read_csv(undated).assign(date=days).to_csv(dated, index=False)
    (with_dates, _), (without, _) = measure(report(dated), report(undated))
    measured = f"{with_dates:.2f} s; undated {without:.2f} s"
    yield Row("the same, 1M dated rows", measured, with_dates / without, "×", at_most=1.5)

    small, large = measure(*(report(csv_file(scratch, rows)) for rows in (MILLION, 10 * MILLION)))
    work = "the same, 10M rows against 1M"
    yield Row(work, f"{large[0]:.2f} s; {small[0]:.2f} s", large[0] / small[0], "×", at_most=13)
    memory = f"{large[1] / 1e6:,.0f} MB; {small[1] / 1e6:,.0f} MB"
    yield Row(work, memory, large[1] / small[1], "×", at_most=11)

    few, many = measure(*(_report_on_classes(scratch, classes) for classes in (250, 1000)))
    work = "class probabilities on 5,000 rows, 1,000 classes against 250"
    yield Row(work, f"{many[0]:.2f} s; {few[0]:.2f} s", many[0] / few[0], "×", at_most=4)

    for work, arguments in (
        ("`--help`", ["-m", "metrics_core", "--help"]),
        ("`import metrics_core`", ["-c", "import metrics_core"]),
    ):
        log = subprocess.run(
            [sys.executable, "-X", "importtime", *arguments],
            capture_output=True,
            text=True,
            check=True,
        )
        loaded = {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
        heavy = loaded & {"streamlit", "plotly", "sklearn"}
        yield Row(work, "Streamlit, Plotly and scikit-learn", len(heavy), " loaded", at_most=0)
