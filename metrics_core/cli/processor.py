"""Settings that make a process of our own faster."""

import atexit
import gc
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

_SETTINGS = ("NPY_DISABLE_CPU_FEATURES", "NPY_ENABLE_CPU_FEATURES")


def collect_garbage_rarely() -> None:
    """For a short command, where scanning the libraries' objects takes a tenth of the time."""
    if "numpy" not in sys.modules:  # or else this is someone else's process
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)  # Python would scan them all again as it exits


def prefer_the_faster_sort() -> bool:
    """NumPy's AVX-512 sort is six times slower than its AVX2 one on AMD's Zen 4.

    This must run before NumPy loads. Returns whether it changed anything.
    """
    if sys.platform != "linux" or "numpy" in sys.modules or os.environ.keys() & _SETTINGS:
        return False
    try:
        first = Path("/proc/cpuinfo").read_text("ascii", "replace").partition("\n\n")[0]
    except OSError:
        return False
    if not re.search(r"(?s)AuthenticAMD.*cpu family\s*: 25\n.*\bavx512f\b", first):
        return False
    # Only NumPy's own wheels: one that was built for this processor would refuse to start.
    spec = find_spec("numpy")
    if not (spec and spec.origin and Path(spec.origin).parent.with_suffix(".libs").exists()):
        return False
    os.environ[_SETTINGS[0]] = "X86_V4 AVX512_SKX AVX512_ICL"  # the names before and since 2.4
    return True
