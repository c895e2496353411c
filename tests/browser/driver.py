"""A real server and a real browser, for the tests, the benchmarks and the screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

ROOT = Path(__file__).parents[2]
_BROWSERS = (
    "chromium-headless-shell",  # the same engine, and opens a page in half the time
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Blocked here, since intercepting requests would also turn off the cache.
_LOCAL_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
_STEPS = {
    "Share": ("Agree", "1. Share"),
    "Agree": ("Agree", "2. Compare"),
    "Decide": ("Agree", "3. Decide"),
    "Calibration": ("Curves", "Calibration"),
}


def find_browser():
    named = os.environ.get("THRESHOLD_DESK_BROWSER")
    return next(filter(None, map(shutil.which, [named] if named else _BROWSERS)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_browser(), args=[*_QUIET, _LOCAL_ONLY])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(process, port):
    """Whether a server comes to answer on a port of this machine."""
    for _ in range(1200):
        if process.poll() is not None:
            return False
        try:
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as probe:
                probe.request("GET", "/_stcore/health")
                probe.getresponse()
        except OSError:
            time.sleep(0.1)
        else:
            return True
    return False


RUNNING = []


class Server:
    """`threshold-desk serve` on loopback, or with bare="app.py" a plain `streamlit run`."""

    def __init__(
        self,
        *args,
        home,
        bare=None,
        public=False,
        env=None,
        python=sys.executable,
        cwd=ROOT,
        command=None,
    ):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        serve = ["metrics_core", "serve", "--no-browser", f"--port={self.port}"]
        if bare:
            serve = [
                "streamlit",
                "run",
                bare,
                "--server.headless=true",
                f"--server.port={self.port}",
            ]
        self._command = command or [python, "-u", "-m", *serve, *map(str, args)]
        self._cwd, self.home = cwd, home
        self.env = {**os.environ, "THRESHOLD_DESK_HOME": str(home), **(env or {})}
        if public:
            self._command.append(f"--public-url={self.url}")
        self._log = Path(tempfile.mkdtemp()) / "server.log"

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    @property
    def key(self):
        return re.findall(r"key=(\S+)", self.output)[-1]

    def admit(self, profile):
        """Give a browser profile the analyst's key, as opening the printed address does."""
        profile.request.get(f"{self.url}/?key={self.key}")

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self._cwd, env=self.env, stdout=log, stderr=log
            )
        if wait_for(self.process, self.port):
            RUNNING.append(self)
            return self
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.output}")

    def kill(self):
        if self in RUNNING:
            RUNNING.remove(self)
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


_SETTLED = """() => {
  if (!window.awaited) {
    // The page looks idle from asking for a run until the server's first reply, however late.
    window.awaited = new Set();
    const send = WebSocket.prototype.send, RERUN = 0x5a;  // the tag of BackMsg.rerun_script
    WebSocket.prototype.send = function (message) {
      if (message[0] === RERUN) {
        awaited.add(this);
        for (const reply of ["message", "close"])
          this.addEventListener(reply, () => awaited.delete(this), { once: true });
      }
      send.call(this, message);
    };
  }
  const idle = !awaited.size
    && document.querySelector('[data-test-script-state=notRunning] h1')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], .td-waiting');
  window.idleSince = idle ? window.idleSince ?? performance.now() : null;
  // An expander that is sliding moves all below it, and a click there can miss.
  const sliding = document.querySelector('details[style*=height]');
  if (!idle || sliding || performance.now() - window.idleSince < 350) return false;
  window.idleSince = null;
  return true;
}"""


def settle(page):
    """Wait until the script has run and stayed finished for a moment, and nothing is moving."""
    page.wait_for_function(_SETTLED, polling=30)


def go(page, title):
    """Follow a link in the navigation and, for a step of a page, open its tab."""
    title, tab = _STEPS.get(title, (title, None))
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    settle(page)
    if tab and page.get_by_role("tab", name=tab).count():  # an unsaved project has no steps yet
        page.get_by_role("tab", name=tab).click()
        settle(page)


def drag(page, slider, share):
    """Take hold of a slider and move it to a share of its length, without letting go."""
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    middle = box["y"] + box["height"] / 2
    start = int(slider.input_value()) / int(slider.get_attribute("max"))
    page.mouse.move(box["x"] + box["width"] * start, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * share, middle, steps=8)
