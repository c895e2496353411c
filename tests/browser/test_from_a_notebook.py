"""`mc.serve`, from a process that stands for a notebook's kernel."""

import subprocess
import sys

import psutil
from playwright.sync_api import expect

from tests.browser.driver import ROOT, free_port, go

KERNEL = """
import sys, polars, metrics_core as mc
from tests.support import FRAUD, FRAUD_COSTS
frame, port = polars.read_csv(FRAUD), int(sys.argv[1])
print(mc.serve(frame, mc.Scenario(FRAUD_COSTS), port=port, no_browser=True).url, flush=True)
sys.stdin.read()
"""


def test_the_app_opens_on_a_frame_and_ends_with_a_killed_kernel(visit, home):
    command = [sys.executable, "-c", KERNEL, str(free_port())]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as kernel:
        link = kernel.stdout.readline().strip()
        assert (home / "analyst.key").read_text().strip() not in link
        visit(link)  # the next browser is not the first, so only the link can admit it
        page = visit(link)
        go(page, "Costs")
        expect(page.locator(".headline")).to_contain_text("2,797")
        page.close()
        assert [path.name for path in home.iterdir()] == ["analyst.key"]
        (server,) = psutil.Process(kernel.pid).children()
        kernel.kill()
    left = psutil.wait_procs([server], timeout=5)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
