"""Twenty stakeholders on one project.

Each is a websocket client that sends what the page sends, its two-second poll included. Twenty real
browsers on the same machine would measure the browsers.
"""

import asyncio
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import metrics_core as mc
from benchmarks.shared import COSTS, MILLION, Row, csv_file
from metrics_core.store import Project, Store
from tests.browser.driver import Server

_MOVES = 25


class Visitor:
    def __init__(self, socket: Any, project: Project) -> None:
        self.socket, self.project = socket, project
        self.panel = self.fragment = self.poll = ""
        self.edits: dict[str, Any] = {}
        self.shown = ""

    async def rerun(self, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.query_string = f"share={self.project.link}"
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment) and fragment == self.poll
        if self.edits:
            state.widget_states.widgets.add(
                id=self.panel, json_value=json.dumps({"edits": self.edits})
            )
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            if (panel := reply.delta.new_element.bidi_component).id:
                self.panel, self.shown = panel.id, panel.json or panel.mixed.json
                self.fragment = reply.delta.fragment_id
            self.poll = reply.auto_rerun.fragment_id or self.poll
            if reply.HasField("script_finished"):
                return

    async def move(self, value: float) -> float:
        self.edits = {"costs": self.project.scenario.to_dict()["costs"]}
        self.edits |= {"revision": json.loads(self.shown)["panel"]["revision"], "at": time.time()}
        self.edits["costs"][0]["each"] = value
        start = time.perf_counter()
        await self.rerun(self.fragment)
        took = time.perf_counter() - start
        assert f'"each": {value}' in self.shown, "the server did not price the move"
        return took


async def _visit(
    server: Server, project: Project, seed: int, everyone: asyncio.Barrier, memory: list[int]
) -> list[float]:
    rng, times = random.Random(seed), []
    url = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with websockets.connect(
        url, subprotocols=["streamlit"], max_size=None, proxy=None
    ) as socket:
        visitor = Visitor(socket, project)
        await visitor.rerun()
        await everyone.wait()
        start = time.perf_counter()
        for move in range(_MOVES):  # at a random moment within each second
            await asyncio.sleep(start + move + rng.random() - time.perf_counter())
            times.append(await visitor.move(round(rng.uniform(1, 30), 2)))
            if move % 2:
                await visitor.rerun(visitor.poll)
        memory.append(psutil.Process(server.process.pid).memory_info().rss)
    return times


async def _meeting(server: Server, project: Project, people: int) -> tuple[float, int]:
    everyone, memory = asyncio.Barrier(people), []
    visits = (_visit(server, project, seed, everyone, memory) for seed in range(people))
    return float(np.percentile(await asyncio.gather(*visits), 95)) * 1000, max(memory)


def run(scratch: Path) -> Iterator[Row]:
    store = Store(scratch / "crowd")
    predictions = mc.load(csv_file(scratch, MILLION), amount="amount")
    project = store.set_shared(store.create("Crowd", predictions, mc.Scenario(COSTS)).id, True)
    with Server(home=store.home) as server:
        (alone, before), (together, after) = (
            asyncio.run(_meeting(server, project, n)) for n in (1, 20)
        )
    work = "20 stakeholders, 1M rows"
    yield Row(
        work,
        f"95th percentile {together:.0f} ms; alone {alone:.0f} ms",
        together / alone,
        "×",
        at_most=4,
    )
    copy = sum(a.nbytes for a in (predictions.actual, predictions.model.values, predictions.amount))
    each = (after - before) / 19
    measured = f"{each / 1e6:.1f} MB for each further visitor; the rows are {copy / 1e6:.0f} MB"
    yield Row(work, measured, each / copy, " copies each", at_most=0.25)
