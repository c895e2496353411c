"""python dev.py bench [NAME ...]"""

import argparse
import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from metrics_core.cli.processor import prefer_the_faster_sort

USUAL = ("engine", "command", "pages", "crowd", "uploads")
ON_REQUEST = ("coverage", "rules", "spark", "checking", "clusters")


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev.py bench")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(USUAL + ON_REQUEST))
    names = parser.parse_args().names or USUAL
    if unknown := set(names) - {*USUAL, *ON_REQUEST}:
        parser.error(f"there is no benchmark called {', '.join(sorted(unknown))}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    if prefer_the_faster_sort():
        print("NumPy's AVX-512 code is off, as the commands turn it off on this processor.\n")
    print("| Work | Measured | Result | Target | Met |\n|---|---|---|---|---|")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            for row in import_module(f"benchmarks.{name}").run(Path(scratch)):
                print(row, flush=True)
                missed += not row.met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
