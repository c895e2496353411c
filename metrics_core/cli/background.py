"""The app as a child of a notebook. The rows go through a pipe, and are written nowhere."""

import os
import pickle
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from html import escape
from http.client import HTTPConnection
from pathlib import Path
from typing import IO, Any, Self

import pandas as pd
import pyarrow as pa

from metrics_core.cli import main
from metrics_core.cli.serve import free_port
from metrics_core.errors import InputError
from metrics_core.opening import Launch
from metrics_core.options import SECOND_FILES
from metrics_core.scenario import Scenario
from metrics_core.store.access import PASS_VARIABLE, checked_public_url

_HOST = "127.0.0.1"
_SECONDS_TO_START = 180
_running: set["App"] = set()  # so that dropping the result of `serve` does not close its pipe


class App:
    """A running app. It ends with `stop`, with a `with` block, or with this Python process."""

    def __init__(self, process: subprocess.Popen[bytes], url: str) -> None:
        self._process = process
        self.url = url
        _running.add(self)

    def stop(self) -> None:
        _running.discard(self)
        self._process.kill()  # whatever a page has called saved is on disk
        with suppress(OSError):
            self._process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return (
            f"<Threshold Desk at {self.url}>" if self in _running else "<Threshold Desk, stopped>"
        )

    def _repr_html_(self) -> str | None:
        link = f'<a href="{escape(self.url)}" target="_blank">Open Threshold Desk</a>'
        return link if self in _running else None


def serve(
    source: Any,
    scenario: Scenario | None = None,
    proposals: Sequence[Scenario] = (),
    *,
    port: int | None = None,
    public_url: str | None = None,
    no_browser: bool = False,
    **options: Any,
) -> App:
    """Open the app on a frame, or on anything else that `load` takes, with `load`'s keywords.

    Returns once the app answers. It runs in a process of its own, on a copy of the rows.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"actual": [1, 0, 1, 0], "score": [0.9, 0.6, 0.4, 0.1]})
    >>> with serve(frame, no_browser=True) as app:
    ...     app
    <Threshold Desk at http://127.0.0.1:...>
    """
    if not isinstance(scenario, Scenario | None):
        raise InputError("The second argument is a Scenario. Name columns by keyword: score=...")
    options |= {role: _portable(options[role]) for role in SECOND_FILES if role in options}
    opening = Launch(_portable(source), options, scenario or Scenario(), tuple(proposals))
    opening.read()  # bad input is raised here, rather than shown in a browser
    port = free_port(_HOST, port)
    public_url = public_url or os.environ.get("THRESHOLD_DESK_PUBLIC_URL")
    # A notebook is saved and shared with its output, so the link must not hold the lasting key.
    stand_in = secrets.token_urlsafe(24)
    url = f"{_address(port, public_url)}?key={stand_in}"
    flags = [f"--port={port}"]
    if public_url:
        flags.append(f"--public-url={public_url}")
    if no_browser or url.startswith("/"):
        flags.append("--no-browser")
    package = str(Path(__file__).resolve().parents[2])
    launch = f"import sys; sys.path.append({package!r}); import {__name__} as app; app._child()"
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", launch, *flags],
            env={**os.environ, PASS_VARIABLE: stand_in},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # interrupting a cell must not end it
        )
        app = App(process, url)
        try:
            _start(process, opening, port, log)
        except BaseException:
            app.stop()
            raise
    return app


def _portable(source: Any) -> Any:
    """What can be read twice, and sent to another process."""
    if hasattr(source, "__arrow_c_stream__") and not isinstance(source, pd.DataFrame):
        return pa.RecordBatchReader.from_stream(source).read_all()
    if hasattr(source, "read"):
        content = source.getvalue() if hasattr(source, "getvalue") else source.read()
        return content.encode() if isinstance(content, str) else content
    return source


def _address(port: int, public_url: str | None) -> str:
    if public_url:
        return f"{checked_public_url(public_url)}/"
    if hub := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        return f"{hub.rstrip('/')}/proxy/{port}/"
    return f"http://{_HOST}:{port}/"


def _start(process: subprocess.Popen[bytes], opening: Launch, port: int, log: IO[bytes]) -> None:
    assert process.stdin
    with suppress(OSError):  # it has ended, and its log says why
        pickle.dump(opening, process.stdin, pickle.HIGHEST_PROTOCOL)
        process.stdin.flush()
    deadline = time.monotonic() + _SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), closing(HTTPConnection(_HOST, port, timeout=5)) as probe:
            probe.request("GET", "/_stcore/health")
            probe.getresponse()
            return
        time.sleep(0.1)
    log.seek(0)
    raise InputError(f"The app did not start. It said: {log.read().decode(errors='replace')}")


def _child() -> None:
    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # the pipe closes however the parent ends
        os._exit(0)

    pickle.load(sys.stdin.buffer).hand_over()
    threading.Thread(target=end_with_parent, daemon=True).start()
    sys.exit(main(["serve", *sys.argv[1:]]))
