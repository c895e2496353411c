"""Twenty stakeholders on one project, and then a hundred while submissions arrive.

One is a real browser, which times each release until the panel says that it is answered. The rest
are websocket clients that send what the page sends, its two-second poll included: as many real
browsers on the same machine would measure the browsers.
"""

import asyncio
import itertools
import json
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import websockets
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import metrics_core as mc
from benchmarks.shared import COSTS, MILLION, Row, csv_file
from metrics_core.scenario import Proposal
from metrics_core.store import Project, Store, Visit
from tests.browser.driver import PHONE, Server, launch

_SECONDS, _POLL_SECONDS = 24, 2
_DEFERRAL = 5  # seconds of rest after which the panel sends its figures, as in panel.js
_TIMED_RELEASE = """async (slider, position) => {
  const frame = slider.closest(".td-panel"), headline = frame.querySelector(".headline");
  const before = headline.textContent, start = performance.now();
  slider.value = position;
  for (const kind of ["input", "change"]) slider.dispatchEvent(new Event(kind, { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (frame.dataset.settled !== "true" || headline.textContent === before);
  return (performance.now() - start) / 1000;
}"""


class Visitor:
    def __init__(self, socket: Any, project: Project) -> None:
        self.socket, self.project = socket, project
        self.panel = self.fragment = self.poll = self.token = ""
        self.edits: dict[str, Any] = {}
        self.shown = ""
        self.http: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.whole_runs = 0

    async def rerun(self, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.query_string = f"share={self.project.link}"
        state.fragment_id = fragment
        if self.edits:
            state.widget_states.widgets.add(
                id=self.panel, json_value=json.dumps({"edits": self.edits})
            )
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            if (panel := reply.delta.new_element.bidi_component).component_name == "mountPanel":
                self.panel, self.shown = panel.id, panel.json or panel.mixed.json
                self.fragment = reply.delta.fragment_id
            elif panel.component_name.endswith("news"):
                self.token, self.poll = json.loads(panel.json)["token"], reply.delta.fragment_id
            if reply.HasField("script_finished"):
                self.whole_runs += reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
                if reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return

    async def ask_for_news(self, port: int) -> None:
        """Like a browser, it connects again if the server has closed an idle connection."""
        assert self.token, "the page does not ask for news"
        request = f"GET /_news HTTP/1.1\r\nHost: localhost\r\nWatch: {self.token}\r\n\r\n"
        reader, writer = self.http = self.http or await asyncio.open_connection("127.0.0.1", port)
        try:
            writer.write(request.encode())
            head = await reader.readuntil(b"\r\n\r\n")
        except (asyncio.IncompleteReadError, ConnectionError):
            self.hang_up()
            await self.ask_for_news(port)
        else:
            if head.startswith(b"HTTP/1.1 200"):
                await self.rerun(self.poll)

    def hang_up(self) -> None:
        if self.http:
            self.http[1].close()
        self.http = None

    async def move(self, value: float) -> float:
        self.edits = {"costs": self.project.scenario.to_dict()["costs"]}
        self.edits |= {"revision": json.loads(self.shown)["panel"]["revision"], "at": time.time()}
        self.edits["costs"][0]["each"] = value
        start = time.perf_counter()
        await self.rerun(self.fragment)
        took = time.perf_counter() - start
        assert f'"each": {value}' in self.shown, "the server did not price the move"
        return took


class Crowd:
    """Each person moves a slider once in every `pace` seconds, at a random moment."""

    def __init__(self, server: Server, project: Project, people: int, pace: int) -> None:
        self.server, self.project, self.people, self.pace = server, project, people, pace
        self.releases: list[float] = []  # until the browser's answer
        self.refinements: list[float] = []  # until the server's answer to figures that are sent
        self.has_begun = threading.Event()
        self.memory = self.whole_runs = self.submissions = 0

    def _watch(self, ready: threading.Event, stop: threading.Event) -> None:
        with sync_playwright() as playwright:
            page = launch(playwright).new_page(viewport=PHONE)
            page.goto(f"{self.server.url}/?share={self.project.link}", timeout=300_000)
            slider = page.get_by_role("slider").first
            slider.wait_for(timeout=300_000)
            ready.set()
            self.has_begun.wait()
            for position in itertools.cycle((60, 140)):
                if stop.wait(0.45):
                    return
                self.releases.append(slider.evaluate(_TIMED_RELEASE, position))

    async def _visit(self, seed: int, everyone: asyncio.Barrier) -> None:
        rng, url = random.Random(seed), f"ws://127.0.0.1:{self.server.port}/_stcore/stream"
        times = [at + rng.random() * self.pace for at in range(0, _SECONDS, self.pace)]
        # The first change is sent at once, and any other after a rest.
        rests = [at for at, then in itertools.pairwise(times[1:]) if then - at > _DEFERRAL]
        moves = [(at, True) for at in (times[0], *(rest + _DEFERRAL for rest in rests))]
        phase = rng.random() * _POLL_SECONDS
        polls = [(at + phase, False) for at in range(0, _SECONDS, _POLL_SECONDS)]
        async with websockets.connect(
            url, subprotocols=["streamlit"], max_size=None, proxy=None, open_timeout=120
        ) as socket:
            visitor = Visitor(socket, self.project)
            await visitor.rerun()
            await everyone.wait()
            self.has_begun.set()
            start = time.perf_counter()
            for at, is_move in sorted(moves + polls):
                await asyncio.sleep(start + at - time.perf_counter())
                if is_move:
                    self.refinements.append(await visitor.move(round(rng.uniform(1, 30), 2)))
                else:
                    await visitor.ask_for_news(self.server.port)
            visitor.hang_up()
            self.whole_runs += visitor.whole_runs - 1
            rss = psutil.Process(self.server.process.pid).memory_info().rss
            self.memory = max(self.memory, rss)

    async def _submit(self, everyone: asyncio.Barrier) -> None:
        store, line = Store(self.server.home), self.project.scenario.costs[0]
        await everyone.wait()
        for number in range(_SECONDS):
            visit = Visit(store, self.project.link or "", str(number))
            proposal = Proposal(f"Person {number}", (replace(line, each=number + 1),))
            await asyncio.gather(asyncio.to_thread(visit.propose, proposal), asyncio.sleep(1))
            self.submissions += 1

    def meet(self, *, submitting: bool = False) -> "Crowd":
        async def together() -> None:
            everyone = asyncio.Barrier(self.people + submitting)
            visits = [self._visit(seed, everyone) for seed in range(self.people)]
            await asyncio.gather(*visits, *([self._submit(everyone)] if submitting else []))

        ready, stop = threading.Event(), threading.Event()
        with ThreadPoolExecutor(1) as beside:
            watching = beside.submit(self._watch, ready, stop)
            ready.wait(600)
            try:
                asyncio.run(together())
            finally:
                self.has_begun.set()
                stop.set()
            watching.result()
        return self


def _slow(seconds: list[float]) -> float:
    return float(np.percentile(seconds, 95)) * 1000


def run(scratch: Path) -> Iterator[Row]:
    store = Store(scratch / "crowd")
    predictions = mc.load(csv_file(scratch, MILLION), amount="amount")
    project = store.set_shared(store.create("Crowd", predictions, mc.Scenario(COSTS)).id, True)
    with Server(home=scratch / "crowd") as server:
        alone, twenty = (Crowd(server, project, people, 1).meet() for people in (1, 20))
        calm, hundred = (Crowd(server, project, 100, s).meet(submitting=True) for s in (12, 4))
    for crowd in (twenty, calm, hundred):
        work = f"{crowd.people} stakeholders, 1M rows, a move each every {crowd.pace} s"
        slow, usual = _slow(crowd.releases), _slow(alone.releases)
        measured = (
            f"95th percentile {slow:.0f} ms; alone {usual:.0f} ms. The server's answer to figures "
            f"that are sent: {_slow(crowd.refinements):,.0f} ms"
        )
        yield Row(work, measured, slow / usual, "×", at_most=4)
    measured = f"{hundred.submissions} submissions reran {hundred.whole_runs} pages"
    yield Row("100 stakeholders", measured, hundred.whole_runs, " pages", at_most=0)
    copy = sum(a.nbytes for a in (predictions.actual, predictions.model.values, predictions.amount))
    for few, many in ((alone, twenty), (twenty, hundred)):
        each = (many.memory - few.memory) / (many.people - few.people)
        work = f"from {few.people} to {many.people} stakeholders, 1M rows"
        measured = f"{each / 1e6:.1f} MB for each further visitor; the rows are {copy / 1e6:.0f} MB"
        yield Row(work, measured, each / copy, " copies each", at_most=0.25)
